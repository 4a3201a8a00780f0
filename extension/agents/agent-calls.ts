import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { stateFolderOf } from "../../sandbox/agents/project.js";
import type { AgentLogs } from "../../sandbox/editor/agent-logs.js";
import type { CallRow } from "../../sandbox/record/row.js";
import type { Entry } from "../history.js";
import { isHeld } from "../panel/parts/agent-looks.js";
import { currentProject } from "./project.js";

const BUSY_MS = 400;
const IDLE_MS = 2000;
const BUSY_FOR_MS = 120_000;
const SET_ASIDE_KEY = "agentConversationsSetAside.v1";

/** The recent calls of the project's connected agents and gated servers. No sandbox is needed for them, so none of the user's servers is started. */
export class AgentCalls implements vscode.Disposable {
  readonly #memory: vscode.Memento;
  readonly #entries = new Map<string, Entry>();
  readonly #held = new Map<string, CallRow>();
  readonly #added = new vscode.EventEmitter<Entry[]>();
  /** New calls, and new states of known ones. With none, only the held ones have changed. */
  readonly onAdded = this.#added.event;
  readonly #newlyHeld = new vscode.EventEmitter<CallRow>();
  /** Not for those that were held before this window opened. */
  readonly onHeld = this.#newlyHeld.event;
  readonly #since = Date.now();
  readonly #unsent = new Map<string, Entry>();
  #logs: AgentLogs | undefined;
  #busyUntil = 0;
  #isDisposed = false;

  constructor(memory: vscode.Memento) {
    this.#memory = memory;
  }

  get entries(): Entry[] {
    return [...this.#entries.values()];
  }

  /** The oldest comes first. */
  get held(): CallRow[] {
    return [...this.#held.values()];
  }

  /** Polls, since on some systems a file that its writer keeps open raises no event. */
  async follow(): Promise<void> {
    while (!this.#isDisposed) {
      const project = this.#logs ? null : currentProject();
      if (project !== null && existsSync(stateFolderOf(project))) await this.#open(project);
      await this.look();
      await sleep(Date.now() < this.#busyUntil ? BUSY_MS : IDLE_MS, undefined, { ref: false });
    }
  }

  async look(): Promise<void> {
    await this.#logs?.look();
    const entries = [...this.#unsent.values()];
    this.#unsent.clear();
    const heldBefore = new Set(this.#held.keys());
    for (const entry of entries) {
      this.#entries.set(entry.row.id, entry);
      this.#held.set(entry.row.id, entry.row);
    }
    for (const [id, row] of this.#held) if (!isHeld(row)) this.#held.delete(id);
    if (entries.length > 0) this.#busyUntil = Date.now() + BUSY_FOR_MS;
    if (entries.length > 0 || this.#held.size !== heldBefore.size) this.#added.fire(entries);
    for (const row of this.#held.values())
      if (!heldBefore.has(row.id) && Date.parse(row.at) > this.#since) this.#newlyHeld.fire(row);
  }

  /** A conversation with a held call stays, since a person must still reach that. No log is changed. */
  async clear(): Promise<void> {
    await this.look();
    const kept = new Set(this.held.map(({ conversation }) => conversation.id));
    const setAside = await this.#logs?.setAside(kept);
    for (const [id, { row }] of this.#entries) if (!kept.has(row.conversation.id)) this.#entries.delete(id);
    if (setAside) await this.#memory.update(SET_ASIDE_KEY, setAside);
  }

  dispose(): void {
    this.#isDisposed = true;
  }

  async #open(project: string): Promise<void> {
    const { AgentLogs } = await import("../../sandbox/editor/agent-logs.js");
    const { historyEntryOf } = await import("../../sandbox/editor/history-entry.js");
    this.#logs = new AgentLogs(
      project,
      (record, extent, file) => this.#unsent.set(record.id, { ...historyEntryOf(record, extent), file }),
      this.#memory.get(SET_ASIDE_KEY),
    );
  }
}
