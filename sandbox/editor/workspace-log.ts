import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { LogInUseError } from "../audit/lock.js";
import { AuditLog } from "../audit/log.js";
import { type Extent, abandoned } from "../audit/reader.js";
import { MOCK_SERVER } from "../mocks/mocks.js";
import { isUnresolved } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";
import { messageOf } from "../util/text.js";
import type { Feed } from "./feed.js";
import { RecentCalls } from "./recent-calls.js";

/** The audit log that the extension keeps for a workspace. It is also the panel's history. */
export class WorkspaceLog {
  readonly recent = new RecentCalls();
  readonly #storage: string;
  readonly #feed: Feed;
  /** Calls that are under way, and those that hold identical calls back. */
  readonly #unsettled = new Map<string, CallRecord>();
  #log: AuditLog | undefined;
  #lastWritten: Extent | undefined;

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
    const keptAs = existsSync(file) ? `${file.replace(/\.jsonl$/, "")}.until-${stamp}.jsonl` : null;
    if (keptAs !== null) renameSync(file, keptAs);
    this.close();
    await this.#openFirstFree();
    for (const record of this.#unsettled.values()) this.#feed.add(record, this.#current.append(record));
    this.#feed.flush();
    return keptAs;
  }

  close(): void {
    this.#log?.close();
    this.#log = undefined;
  }

  get #current(): AuditLog {
    if (!this.#log) throw new Error("The workspace's audit log is not open. If this lasts, restart the sandbox.");
    return this.#log;
  }

  /** A second window on the same workspace gets a log of its own. */
  async #openFirstFree(): Promise<void> {
    for (let number = 1; !this.#log; number++) {
      const file = join(this.#storage, number === 1 ? "audit.jsonl" : `audit-${number}.jsonl`);
      const pending = new Map<string, CallRecord>();
      this.#feed.restart(file);
      this.recent.clear();
      try {
        this.#log = await AuditLog.open(file, (record, extent) => {
          if (record.pending) pending.set(record.id, record);
          else pending.delete(record.id);
          this.#show(record, extent);
        });
      } catch (error) {
        if (error instanceof LogInUseError) continue;
        const message = `The workspace's audit log cannot be opened, and no call runs without it. Repair or move ${file}, then restart. (${messageOf(error)})`;
        throw new Error(message, { cause: error });
      }
      for (const record of pending.values()) this.#show(abandoned(record));
      this.#feed.report({ chain: this.#log.found, problem: null });
    }
  }

  #show(record: CallRecord, extent?: Extent): void {
    if (record.pending || holdsCalls(record)) this.#unsettled.set(record.id, record);
    else this.#unsettled.delete(record.id);
    this.recent.add(record, extent?.length ?? JSON.stringify(record).length);
    this.#feed.add(record, extent);
  }
}

/** A replay's mocks go with the replay, so nothing can happen twice there. */
function holdsCalls(record: CallRecord): boolean {
  const isLasting = record.conversation.kind === "live" || record.intent?.context["mcp_server"] !== MOCK_SERVER;
  return isLasting && !record.pending && isUnresolved(record);
}
