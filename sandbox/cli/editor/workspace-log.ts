import { join } from "node:path";
import { LogInUseError } from "../../audit/lock.js";
import { AuditLog } from "../../audit/log.js";
import { type Extent, abandoned } from "../../audit/reader.js";
import type { CallRecord } from "../../gate/record.js";
import type { Feed } from "./feed.js";

/** The audit log that the extension keeps for a workspace. It is also the panel's history. */
export class WorkspaceLog {
  readonly #log: AuditLog;
  readonly #feed: Feed;
  #lastWritten: Extent | undefined;

  private constructor(log: AuditLog, feed: Feed) {
    this.#log = log;
    this.#feed = feed;
  }

  /** A second window on the same workspace gets a log of its own. */
  static async open(storage: string, feed: Feed): Promise<WorkspaceLog> {
    for (let number = 1; ; number++) {
      const file = join(storage, number === 1 ? "audit.jsonl" : `audit-${number}.jsonl`);
      const pending = new Map<string, CallRecord>();
      feed.restart(file);
      try {
        const log = await AuditLog.open(file, (record, extent) => {
          if (record.pending) pending.set(record.id, record);
          else pending.delete(record.id);
          feed.add(record, extent);
        });
        for (const record of pending.values()) feed.add(abandoned(record));
        feed.flush();
        return new WorkspaceLog(log, feed);
      } catch (error) {
        if (!(error instanceof LogInUseError)) throw error;
      }
    }
  }

  get unknownOutcomes(): CallRecord[] {
    return this.#log.unknownOutcomes;
  }

  /** For a gate's options. */
  readonly journal = {
    audit: (record: CallRecord): void => void (this.#lastWritten = this.#log.append(record)),
    onRecord: (record: CallRecord): void =>
      this.#feed.add(record, record.auditError === null ? this.#lastWritten : undefined),
  };

  close(): void {
    this.#log.close();
  }
}
