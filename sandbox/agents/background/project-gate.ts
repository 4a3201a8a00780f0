// The one gate of a project's agents. It takes one request at a time.
import { AGENT_REQUEST_LIFETIME_MS } from "../../gate/checks/approval.js";
import { Gate } from "../../gate/gate.js";
import { HostKey } from "../../host/stamps.js";
import type { CallRecord } from "../../record/record.js";
import { Warnings } from "../../record/warnings.js";
import { isJsonObject } from "../../util/json.js";
import { denialOf } from "../hooks/denial-text.js";
import { messageIn, toolEventIn } from "../hooks/payload.js";
import { attachedTo, textOfFile } from "../hooks/unreported.js";
import { senderOf } from "../hooks/wire.js";
import { eventsOfUserText, saw } from "../typed-by-person.js";
import { HookedConversations } from "./hooked-conversations.js";
import { ProjectConfig } from "./project-config.js";
import type { Answers, HookAnswer, HookRequest, Request } from "./protocol.js";
import { dropExpired } from "./stored.js";

export class ProjectGate {
  readonly #project: string;
  readonly #config: ProjectConfig;
  readonly #gate: Gate;
  readonly #warnings = new Warnings();
  readonly #conversations: HookedConversations;

  constructor(project: string) {
    this.#project = project;
    this.#config = new ProjectConfig(project);
    const shared = { key: new HostKey(), policy: () => this.#config.current };
    this.#gate = new Gate({ ...shared, tool: () => undefined, audit: (record) => this.#write(record) });
    this.#conversations = new HookedConversations({ ...shared, project, gate: this.#gate });
  }

  async answer(request: Request): Promise<Answers[Request["type"]]> {
    this.#config.refresh();
    if (request.type === "hook")
      return request.phase === "message" ? this.#takeMessage(request) : this.#takeCall(request);
    await this.#conversations.openAllSince(Date.now() - AGENT_REQUEST_LIFETIME_MS);
    return request.type === "approvable"
      ? { calls: this.#gate.approvable }
      : { taken: this.#gate.answer(request.id, request.approved) };
  }

  /** Under the configuration as it is now, which may ask to keep more than it did. */
  async dropExpired(): Promise<void> {
    this.#config.refresh();
    if (this.#config.problem === undefined) await dropExpired();
  }

  close(): void {
    for (const conversation of this.#conversations.open) conversation.close();
  }

  async #takeMessage({ agent, payload }: HookRequest): Promise<HookAnswer> {
    const { prompt, ...from } = messageIn(payload);
    // What a model wrote is nobody's word, and no new place where a value was seen.
    const author = this.#conversations.authorOf(prompt);
    if (author) this.#conversations.join(from.session, author);
    const conversation = await this.#conversations.of(from);
    if (from.subagent !== undefined || author || conversation.calls.wrotePrompt(prompt)) return {};

    const events = eventsOfUserText(prompt);
    const attached = events.flatMap((event) =>
      event.type === "said" ? attachedTo(event.text, from.cwd ?? this.#project) : [],
    );
    conversation.takeMessage(prompt, [...events, ...attached.flatMap((text) => saw("an attached file", text))], agent);
    return {};
  }

  async #takeCall({ agent, phase, payload, auditOnly }: HookRequest): Promise<HookAnswer> {
    const sender = senderOf(payload, agent);
    const { call, output, isError, ...from } = toolEventIn(payload, sender, this.#project);
    const { problem } = this.#config;
    if (phase === "before" && problem !== undefined && !auditOnly) throw new Error(problem);
    const conversation = await this.#conversations.of(from);
    if (phase === "before") {
      const record = conversation.decide(call, { sender, by: agent, auditOnly, isConfigBroken: problem !== undefined });
      return record.executed === false ? { denial: denialOf(record) } : { warning: this.#warnings.newIn(record) };
    }
    // VS Code gives a hook only the plain parts of a result, and a file's text is not one.
    const path =
      sender === "vscode" && call.tool === "read_file" && isJsonObject(call.arguments) && call.arguments["filePath"];
    const read = output === "" && typeof path === "string" ? textOfFile(path, this.#project) : output;
    conversation.takeAnswer({ type: "answered", call, output: read, isError }, agent);
    return {};
  }

  #write(record: CallRecord): void {
    const { id } = record.conversation;
    try {
      const conversation = this.#conversations.open.find((open) => open.id === id);
      if (!conversation) throw new Error("The audit log is not open.");
      conversation.write(record);
    } catch (error) {
      // Nobody restarts this process, so the next event opens the log afresh.
      this.#conversations.close(id);
      throw error;
    }
  }
}
