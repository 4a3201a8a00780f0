import type { CallRecord } from "../record/record.js";
import { Secrets } from "../record/secrets.js";
import { messageOf } from "../util/text.js";

const REMEMBERED_DENIALS = 500;

export interface RecordWriterOptions {
  /** Writes a record to the audit log, or throws. */
  audit?: (record: CallRecord) => void;
  /** Sees every record, after the audit log has or has not taken it. */
  onRecord?: (record: CallRecord) => void;
}

/** Where the gate's records go, and its memory of the latest denials, which can be retried or approved. */
export class RecordWriter {
  readonly #options: RecordWriterOptions;
  readonly #secrets: () => Secrets | undefined;
  readonly #denied = new Map<string, CallRecord>();
  readonly #idsByRetryHandle = new Map<string, string>();

  constructor(options: RecordWriterOptions, secrets: () => Secrets | undefined) {
    this.#options = options;
    this.#secrets = secrets;
  }

  /** Never throws: a failed write shows as `auditError` on the record that is returned. */
  file(record: CallRecord): CallRecord {
    let filed = record;
    let shown = this.#secrets()?.concealRecord(record) ?? record;
    try {
      this.#options.audit?.(shown);
    } catch (error) {
      filed = Object.freeze({ ...record, auditError: messageOf(error) });
      shown = Object.freeze({ ...shown, auditError: filed.auditError });
    }
    this.#remember(filed);
    this.#options.onRecord?.(shown);
    return filed;
  }

  denied(callId: string): CallRecord | undefined {
    return this.#denied.get(callId);
  }

  deniedUnder(retryHandle: string | undefined): string | null {
    return this.#idsByRetryHandle.get(retryHandle ?? "") ?? null;
  }

  #remember(record: CallRecord): void {
    if (!record.denial) return;
    this.#idsByRetryHandle.set(record.denial.retryHandle, record.id);
    if (record.approval) this.#denied.set(record.id, record);
    for (const latest of [this.#idsByRetryHandle, this.#denied]) {
      const [oldest] = latest.size > REMEMBERED_DENIALS ? latest.keys() : [];
      if (oldest !== undefined) latest.delete(oldest);
    }
  }
}
