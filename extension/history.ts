import * as vscode from "vscode";
import type { HistoryEntry, LogHealth, LogSource } from "../sandbox/editor/protocol.js";
import type { CallRecord } from "../sandbox/record/record.js";
import type { CallRow } from "../sandbox/record/row.js";
import type { Sandbox } from "./sandbox.js";

const MAX_EARLIER_CALLS = 2000;
const UNREAD: LogHealth = { chain: null, problem: null };

/** `file` is set for a call that stands in another log than the history's own. */
export type Entry = HistoryEntry & { file?: string };

/** The calls of one log. Only their rows are in memory: a record is read from the log when it is wanted. */
export class History {
  readonly source: LogSource;
  readonly #entries = new Map<string, Entry>();
  /** The calls that wait for a person, and since when by the wall clock. */
  readonly #waitingSince = new Map<string, number>();
  readonly #changed = new vscode.EventEmitter<CallRow[] | "reset" | "health">();
  readonly onChange = this.#changed.event;
  #file: string | null = null;
  #health = UNREAD;

  constructor(sandbox: Sandbox, source: LogSource) {
    this.source = source;
    sandbox.on("log", (log) => log.source === source && this.reset(log.file));
    sandbox.on("calls", (calls) => calls.source === source && this.add(calls.entries));
    sandbox.on("latest", (latest) => latest.source === source && this.#moveToEnd(latest.ids));
    sandbox.on("health", (report) => {
      if (report.source !== source) return;
      this.#health = report.health;
      this.#changed.fire("health");
    });
    if (source === "workspace")
      sandbox.onStatus(({ state }) => (state === "crashed" || state === "stopped") && this.#abandonPending());
  }

  get file(): string | null {
    return this.#file;
  }

  get health(): LogHealth {
    return this.#health;
  }

  get size(): number {
    return this.#entries.size;
  }

  get waiting(): string[] {
    return [...this.#waitingSince.keys()];
  }

  rows(): CallRow[] {
    return Array.from(this.#entries.values(), ({ row }) => row);
  }

  row(id: string): CallRow | undefined {
    return this.#entries.get(id)?.row;
  }

  async record(id: string): Promise<CallRecord | undefined> {
    const { readRecordAt } = await import("../sandbox/audit/whole-log.js");
    const { kept, file = this.#file } = this.#entries.get(id) ?? {};
    if (!kept || !("offset" in kept)) return kept;
    return file === null ? undefined : readRecordAt(file, kept, id).catch(() => undefined);
  }

  /** The records of a call's conversation, up to and with that call. One that was sent again follows its original's. */
  async recordsUpTo(id: string): Promise<CallRecord[]> {
    const resent = this.row(id)?.conversation.resends;
    const last = this.row(resent ?? id) ?? this.row(id);
    const rows = this.rows().filter(({ conversation }) => conversation.id === last?.conversation.id);
    const earlier = rows.slice(0, last ? rows.indexOf(last) : 0).slice(-MAX_EARLIER_CALLS);
    const records: CallRecord[] = [];
    for (const wanted of [...earlier.map((row) => row.id), id]) {
      const record = await this.record(wanted);
      if (!record) throw new Error("A record of this conversation can no longer be read.");
      records.push(record);
    }
    return records;
  }

  /** The same, to the end of the call's turn. */
  recordsToEndOfTurn(id: string): Promise<CallRecord[]> {
    const call = this.row(id);
    const last = this.rows().findLast(
      ({ conversation, turnId }) => conversation.id === call?.conversation.id && turnId === call.turnId,
    );
    return this.recordsUpTo(last?.id ?? id);
  }

  /** How long a call's request or approval still lasts. Null where only a replay's scripted clock could end it. */
  msLeft({ id, at, approval, conversation }: CallRecord): number | null {
    if (!approval) return null;
    if (conversation.kind === "live") return Date.parse(approval.expiresAt) - Date.now();
    // A scripted clock stands still during a call, but the wait itself passes in real time.
    const since = this.#waitingSince.get(id);
    return since === undefined ? null : Date.parse(approval.expiresAt) - Date.parse(at) - (Date.now() - since);
  }

  reset(file: string | null): void {
    this.#file = file;
    this.#health = UNREAD;
    this.#entries.clear();
    this.#waitingSince.clear();
    this.#changed.fire("reset");
  }

  add(entries: Entry[]): void {
    for (const entry of entries) {
      const { id, approval } = entry.row;
      this.#entries.set(id, entry);
      if (approval?.state === "waiting") this.#waitingSince.set(id, this.#waitingSince.get(id) ?? Date.now());
      else this.#waitingSince.delete(id);
    }
    this.#changed.fire(entries.map(({ row }) => row));
  }

  #moveToEnd(ids: string[]): void {
    for (const id of ids) {
      const entry = this.#entries.get(id);
      this.#entries.delete(id);
      if (entry) this.#entries.set(id, entry);
    }
    this.#changed.fire("reset");
  }

  async #abandonPending(): Promise<void> {
    const underWay = this.rows().filter(
      ({ pending, dispatchedBy, conversation }) => pending && !dispatchedBy && !conversation.server,
    );
    const { abandoned } = await import("../sandbox/audit/reader.js");
    const { historyEntryOf } = await import("../sandbox/editor/history-entry.js");
    for (const row of underWay) {
      const record = await this.record(row.id);
      // A restarted sandbox may have sent a newer row meanwhile.
      if (record?.pending && this.row(row.id) === row) this.add([historyEntryOf(abandoned(record))]);
    }
  }
}
