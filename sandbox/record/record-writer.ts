import { messageOf } from "../util/text.js";
import type { CallRecord } from "./record.js";
import type { Secrets } from "./secrets.js";

export interface RecordWriterOptions {
  /** Writes a record to the audit log, or throws. */
  audit?: (record: CallRecord) => void;
  /** Sees every record, after the audit log has or has not taken it. */
  onRecord?: (record: CallRecord) => void;
}

/** The way out of the gate for records that are logged or shown. Secrets are concealed here, and no earlier. */
export class RecordWriter {
  readonly #options: RecordWriterOptions;
  readonly #secrets: () => Secrets | undefined;

  constructor(options: RecordWriterOptions, secrets: () => Secrets | undefined) {
    this.#options = options;
    this.#secrets = secrets;
  }

  concealed(record: CallRecord): CallRecord {
    return this.#secrets()?.concealRecord(record) ?? record;
  }

  /** Gives the record back unconcealed, and never throws: a failed write shows as its `auditError`. */
  write(record: CallRecord): CallRecord {
    let written = record;
    let shown = this.concealed(record);
    try {
      this.#options.audit?.(shown);
    } catch (error) {
      written = Object.freeze({ ...record, auditError: messageOf(error) });
      shown = Object.freeze({ ...shown, auditError: written.auditError });
    }
    try {
      this.#options.onRecord?.(shown);
    } catch (error) {
      // The tool may have run by now, and an error in place of its answer would invite a retry.
      process.emitWarning(`onRecord failed on the call ${record.id}: ${messageOf(error)}`);
    }
    return written;
  }
}
