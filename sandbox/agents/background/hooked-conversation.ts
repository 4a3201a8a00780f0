// One conversation that arrives by hooks. All that it knows is stored at once, so that another process can go on with it.
import { rmSync } from "node:fs";
import { AuditLog } from "../../audit/log.js";
import { Conversation } from "../../conversation/conversation.js";
import type { EventSink } from "../../conversation/events.js";
import { digestArguments } from "../../intent/canonical.js";
import { copyArguments } from "../../intent/limits.js";
import type { CallRecord } from "../../record/record.js";
import type { AgentCall, AgentEvent } from "../agent-event.js";
import { AgentHost, type AgentHostOptions, argumentsOf } from "../agent-host.js";
import { AGENT_TITLES, type Agent } from "../names.js";
import { openTranscript } from "../transcripts/open.js";
import { type Arrived, RecentCalls } from "./recent-calls.js";
import { logFileOf } from "./stored.js";

export interface Surroundings extends Omit<AgentHostOptions, "conversation"> {
  project: string;
}

interface Circumstances {
  sender: Agent;
  /** The agent whose file holds the hook. */
  by: Agent;
  auditOnly: boolean;
  /** Only under audit-only is a call judged then, by the last configuration that did load. */
  isConfigBroken: boolean;
}

export class HookedConversation {
  readonly id: string;
  readonly calls = new RecentCalls();
  readonly #around: Surroundings;
  readonly #conversation: Conversation;
  readonly #host: AgentHost;
  #log: AuditLog | undefined;
  #lastMessage: { text: string; by: Set<string> } | undefined;

  constructor(around: Surroundings, conversation: Conversation) {
    this.id = conversation.id;
    this.#around = around;
    this.#conversation = conversation;
    this.#host = new AgentHost({ ...around, conversation });
  }

  get eventsTo(): EventSink | undefined {
    return this.#conversation.eventsTo;
  }

  /** Takes over the calls that still wait: for their result, or for a person. */
  async openLog(): Promise<void> {
    const file = logFileOf(this.#around.project, this.id);
    // The one process that holds the socket is the only writer, and a dead one's id may be another's by now.
    rmSync(`${file}.lock`, { force: true });
    const denied = new Map<string, CallRecord>();
    const take = (record: CallRecord): void => {
      this.calls.note(record);
      if (record.approval) denied.set(record.id, record);
    };
    this.#log = await AuditLog.open(file, take, { lines: this.#around.policy().history.lines });
    for (const record of denied.values()) this.#around.gate.restoreApproval(record, this.eventsTo);
  }

  /** A conversation that was forked, or begun before the hooks were, has a past that only its transcript tells. */
  async catchUp(file: string): Promise<void> {
    const transcript = await openTranscript(file).catch(() => undefined);
    for await (const event of transcript?.events() ?? []) {
      if (event.type === "answered") this.#host.takeAnswer(undefined, event);
      else if (event.type !== "called") this.#host.take(event);
    }
  }

  write(record: CallRecord): void {
    if (!this.#log) throw new Error("The audit log is not open.");
    this.#log.append(record);
    this.calls.note(record);
  }

  close(): void {
    this.#log?.close();
  }

  takeMessage(text: string, events: readonly AgentEvent[], by: string): void {
    if (this.#lastMessage?.text === text && !this.#lastMessage.by.has(by)) return void this.#lastMessage.by.add(by);
    this.#lastMessage = { text, by: new Set([by]) };
    // A call that was declined in the agent's own prompt is never heard of again.
    if (events.some(({ type }) => type === "said"))
      for (const record of this.calls.pending) this.#around.gate.noteReport(record, undefined);
    for (const event of events) if (event.type === "said" || event.type === "saw") this.#host.take(event);
  }

  decide(call: AgentCall, { sender, by, auditOnly, isConfigBroken }: Circumstances): CallRecord {
    const { policy, project } = this.#around;
    const about: CallRecord["conversation"] = {
      id: this.id,
      kind: "live",
      label: AGENT_TITLES[sender] + (isConfigBroken ? " (the configuration does not load)" : ""),
      config: policy().file,
      agent: { name: sender, folder: project },
    };
    const decided =
      this.calls.decided(this.#arrived(call, by), auditOnly, Date.now()) ??
      this.calls.note(this.#host.decide(call, sender, about, auditOnly));
    decided.askedBy.add(by);
    return decided.record;
  }

  takeAnswer(answer: Extract<AgentEvent, { type: "answered" }>, by: string): void {
    const known = this.calls.answered(this.#arrived(answer.call, by));
    known?.answeredBy.add(by);
    if (!known?.record.executed) this.#host.takeAnswer(known?.record, answer);
  }

  #arrived(call: AgentCall, by: string): Arrived {
    const copy = copyArguments(argumentsOf(call), this.#around.policy().limits);
    return { id: call.id, digest: copy.ok ? digestArguments(copy.arguments) : null, by };
  }
}
