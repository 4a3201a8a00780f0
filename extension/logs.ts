import * as vscode from "vscode";
import { GATE_IS_GONE } from "../sandbox/editor/gone-gate.js";
import type { CallRecord } from "../sandbox/record/record.js";
import type { CallRow } from "../sandbox/record/row.js";
import type { JsonObject } from "../sandbox/util/json.js";
import type { AgentCalls } from "./agents/agent-calls.js";
import { History } from "./history.js";
import type { CallAction, LogStatus } from "./panel/messages.js";
import type { Sandbox } from "./sandbox.js";

const FOREIGN = "This call belongs to the gate that wrote this log. From here it can only be read.";

/** The workspace's history with its agents' calls, and the audit log or review that is opened in its place, if one is. */
export class Logs {
  readonly workspace: History;
  readonly agents: AgentCalls;
  readonly #opened: History;
  readonly #sandbox: Sandbox;
  readonly #changed = new vscode.EventEmitter<CallRow[] | "reset" | "health">();
  /** Changes to what is shown. After `reset` there may be rows already. */
  readonly onChange = this.#changed.event;
  #shown: History;
  #replayGates = new Set<string>();

  constructor(sandbox: Sandbox, agents: AgentCalls) {
    this.agents = agents;
    this.#sandbox = sandbox;
    this.#shown = this.workspace = new History(sandbox, "workspace");
    this.#opened = new History(sandbox, "opened");
    for (const history of [this.workspace, this.#opened])
      history.onChange((change) => history === this.#shown && this.#changed.fire(change));
    agents.onAdded((entries) => this.workspace.add(entries));
    // A history that starts again gets them back once its own, older calls are read, or once it is clear that they cannot be.
    const putBack = (): void => {
      if (agents.entries.length > 0) this.workspace.add(agents.entries);
    };
    sandbox.on("health", ({ source }) => source === "workspace" && putBack());
    sandbox.onStatus(({ state }) => (state === "crashed" || state === "stopped") && putBack());
    // Nobody follows the file any more, so what was said of its chain would go stale.
    sandbox.onStatus(({ state }) => (state === "crashed" || state === "stopped") && this.close());
    sandbox.on("replayGates", ({ conversationIds }) => this.#setReplayGates(conversationIds));
    sandbox.onStatus(({ state }) => (state === "crashed" || state === "stopped") && this.#setReplayGates([]));
  }

  get shown(): History {
    return this.#shown;
  }

  get status(): LogStatus {
    const { source, file, health } = this.#shown;
    return { source, file, ...health };
  }

  /** The ids of the calls that wait for a person, the most pressing first. */
  get waiting(): string[] {
    return [...this.workspace.waiting, ...this.agents.held.map(({ id }) => id).toReversed()];
  }

  /** Why no call that is shown can be acted on, if that is so. */
  get readOnly(): string | null {
    return this.#shown === this.workspace ? null : FOREIGN;
  }

  /** Why nobody can answer or settle this call any more, if that is known. A hold on a real tool outlasts its replay. */
  async obstacleTo(record: CallRecord): Promise<string | null> {
    const { id, kind } = record.conversation;
    if (kind !== "replay" || this.#replayGates.has(id)) return null;
    const { holdsCalls } = await import("../sandbox/editor/holds-calls.js");
    return holdsCalls(record) ? null : GATE_IS_GONE;
  }

  async open(file: string): Promise<void> {
    await this.#sandbox.request("follow", { file });
    this.#show(this.#opened);
  }

  /** The panel turns to it as soon as its first calls can come. Gives the call to start from. */
  async review(file: string, onBegun: () => void, cancelled: vscode.CancellationToken): Promise<string | null> {
    const begun = this.#sandbox.on("health", ({ health }) => {
      if (health.review?.transcript !== file) return;
      begun.dispose();
      this.#show(this.#opened);
      onBegun();
    });
    try {
      return (await this.#sandbox.request("review", { file }, cancelled)).callToShow;
    } finally {
      begun.dispose();
    }
  }

  close(): void {
    if (this.#shown === this.workspace) return;
    this.#sandbox.tell("follow", { file: null });
    this.#show(this.workspace);
    this.#opened.reset(null);
  }

  /** Gives null, or why it cannot be done. */
  async act(callId: string, action: CallAction): Promise<string | null> {
    if (this.readOnly !== null) return this.readOnly;
    const conversation = this.workspace.row(callId)?.conversation;
    if (!conversation) return "This call is no longer in the history.";
    const { refusal } = await this.#sandbox.request("act", { callId, conversation, action });
    if (conversation.agent) await this.agents.look();
    return refusal;
  }

  /** Gives the id of the new call once it has ended, which may be after a wait for approval. */
  async resend(callId: string, args: JsonObject, underOwn?: boolean): Promise<string> {
    if (this.readOnly !== null) throw new Error(this.readOnly);
    const records = await this.workspace.recordsUpTo(callId);
    return (await this.#sandbox.request("resend", { records, arguments: args, underOwn }, null)).callId;
  }

  #setReplayGates(ids: string[]): void {
    const gone = new Set([...this.#replayGates].filter((id) => !ids.includes(id)));
    this.#replayGates = new Set(ids);
    // A row that comes again has its detail loaded again.
    if (gone.size > 0 && this.#shown === this.workspace)
      this.#changed.fire(this.workspace.rows().filter(({ conversation }) => gone.has(conversation.id)));
  }

  #show(history: History): void {
    this.#shown = history;
    this.#changed.fire("reset");
  }
}
