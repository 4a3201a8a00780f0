import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { checkpointFile } from "../audit/checkpoint.js";
import { type Extent, weightOf } from "../audit/line-records.js";
import { LogInUseError } from "../audit/lock.js";
import { AuditLog } from "../audit/log.js";
import { partFile, partsOf } from "../audit/parts.js";
import { abandoned } from "../audit/reader.js";
import { WholeLogReader } from "../audit/whole-log.js";
import { DEFAULT_HISTORY, type History } from "../config/history.js";
import type { CallRecord } from "../record/record.js";
import { messageOf } from "../util/text.js";
import type { Feed } from "./feed.js";
import { holdsCalls } from "./holds-calls.js";
import { RecentCalls } from "./recent-calls.js";
import { whyUnreadable } from "./unreadable.js";

/** A longer history is read while the sandbox already serves. */
const SHORT_HISTORY_BYTES = 512 * 1024;

interface Shown {
  record: CallRecord;
  extent: Extent | undefined;
}

/** The audit log that the extension keeps for a workspace. It is also the panel's history. */
export class WorkspaceLog {
  readonly recent = new RecentCalls();
  readonly #storage: string;
  readonly #feed: Feed;
  /** Calls that are under way, and those that hold identical calls back. */
  readonly #unsettled = new Map<string, CallRecord>();
  #log: AuditLog | undefined;
  #lastWritten: Extent | undefined;
  #history = DEFAULT_HISTORY;
  /** Set while the history is being read: the calls that were written meanwhile. */
  #meanwhile: Map<string, Shown> | undefined;
  #read: Promise<void> = Promise.resolve();

  private constructor(storage: string, feed: Feed) {
    this.#storage = storage;
    this.#feed = feed;
  }

  static async open(storage: string, feed: Feed): Promise<WorkspaceLog> {
    const log = new WorkspaceLog(storage, feed);
    await log.#openFirstFree();
    return log;
  }

  /** Calls that hold identical ones back, even after a restart. */
  get unresolved(): CallRecord[] {
    return [...this.#unsettled.values()].filter(holdsCalls);
  }

  /** Set while the history is being read, and `recent` is not whole. */
  get reading(): Promise<void> | undefined {
    return this.#meanwhile && this.#read;
  }

  /** Such a call stays in the history when that is cleared. */
  isUnsettled(callId: string): boolean {
    return this.#unsettled.has(callId);
  }

  configure(history: History): void {
    this.#history = history;
    // Not under the reader's feet.
    if (!this.#meanwhile) this.#log?.configure(history);
  }

  /** For a gate's options. */
  readonly recordTo = {
    audit: (record: CallRecord): void => void (this.#lastWritten = this.#current.append(record)),
    onRecord: (record: CallRecord): void =>
      this.#show(record, record.auditError === null ? this.#lastWritten : undefined),
  };

  /** Renames the log, gives that name, and starts a new one. Unsettled calls go along, since a person must still reach them. */
  async setAside(): Promise<string | null> {
    const { file } = this.#current;
    const stamp = new Date().toISOString().replaceAll(/[:.]/g, "-");
    const name = `${file.replace(/\.jsonl$/, "")}.until-${stamp}.jsonl`;
    const keptAs = existsSync(file) ? name : null;
    for (const rotated of existsSync(this.#storage) ? partsOf(file) : [])
      renameSync(rotated.file, partFile(name, rotated.part));
    if (keptAs !== null) renameSync(file, keptAs);
    rmSync(checkpointFile(file), { force: true });
    this.close();
    await this.#openFirstFree();
    for (const record of this.#unsettled.values()) this.#feed.add(record, this.#current.append(record));
    this.#feed.flush();
    return keptAs;
  }

  close(): void {
    this.#log?.close();
    this.#log = this.#meanwhile = undefined;
  }

  get #current(): AuditLog {
    if (!this.#log) throw new Error("The workspace's audit log is not open. If this lasts, restart the sandbox.");
    return this.#log;
  }

  /** A second window on the same workspace gets a log of its own. */
  async #openFirstFree(): Promise<void> {
    for (let number = 1; !this.#log; number++) {
      const file = join(this.#storage, number === 1 ? "audit.jsonl" : `audit-${number}.jsonl`);
      this.#feed.restart(file);
      this.recent.clear();
      try {
        this.#log = await AuditLog.open(file, undefined, { ...this.#history, keepDays: undefined });
      } catch (error) {
        if (error instanceof LogInUseError) continue;
        const message = `The workspace's audit log cannot be opened, and no call runs without it. Repair or move ${file}, then restart. (${messageOf(error)})`;
        throw new Error(message, { cause: error });
      }
    }
    const log = this.#log;
    for (const record of log.unknownOutcomes.filter(holdsCalls)) this.#unsettled.set(record.id, record);
    const files = [log.file, ...partsOf(log.file).map(({ file }) => file)];
    this.#read = this.#readHistory(log);
    if (files.reduce((sum, file) => sum + statSync(file).size, 0) < SHORT_HISTORY_BYTES) await this.#read;
  }

  async #readHistory(log: AuditLog): Promise<void> {
    const meanwhile = (this.#meanwhile = new Map<string, Shown>());
    const pending = new Map<string, { record: CallRecord; unverified: boolean }>();
    const reader = new WholeLogReader(log.file);
    let problem: string | null = null;
    try {
      await reader.read((record, extent) => {
        if (this.#meanwhile !== meanwhile) throw new Error("The log was closed.");
        if (meanwhile.has(record.id)) return;
        const unverified = reader.state.firstBad !== null;
        if (record.pending) pending.set(record.id, { record, unverified });
        else pending.delete(record.id);
        this.#feed.add(record, extent, unverified);
        this.#addRecent({ record, extent });
      });
    } catch (error) {
      problem = whyUnreadable(error);
    }
    if (this.#meanwhile !== meanwhile) return;
    this.#meanwhile = undefined;
    for (const { record, unverified } of pending.values())
      if (!meanwhile.has(record.id)) this.#show(abandoned(record), undefined, unverified);
    for (const shown of meanwhile.values()) this.#addRecent(shown);
    const earlier = new Set(log.unknownOutcomes.map(({ id }) => id));
    this.#feed.moveToEnd([...meanwhile.keys()].filter((id) => !earlier.has(id)));
    this.#feed.report({ chain: { ...reader.state, tornLine: log.found.tornLine }, problem });
    log.configure(this.#history);
  }

  #show(record: CallRecord, extent?: Extent, unverified = false): void {
    if (record.pending || holdsCalls(record)) this.#unsettled.set(record.id, record);
    else this.#unsettled.delete(record.id);
    if (this.#meanwhile) this.#meanwhile.set(record.id, { record, extent });
    else this.#addRecent({ record, extent });
    this.#feed.add(record, extent, unverified);
  }

  #addRecent({ record, extent }: Shown): void {
    this.recent.add(record, extent ? weightOf(extent) : JSON.stringify(record).length);
  }
}
