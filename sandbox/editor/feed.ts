import type { Extent } from "../audit/line-records.js";
import type { CallRecord } from "../record/record.js";
import { historyEntryOf } from "./history-entry.js";
import type { Emit, HistoryEntry, LogHealth, LogSource } from "./protocol.js";

const BATCH_MS = 30;
const BATCH_ROWS = 1000;

/** Sends one log's rows to the extension in batches, so that a burst of calls is not a burst of messages. */
export class Feed {
  readonly #source: LogSource;
  readonly #waiting = new Map<string, HistoryEntry>();
  #emit: Emit | undefined;
  #timer: NodeJS.Timeout | undefined;
  #reported = "";

  constructor(source: LogSource, emit: Emit) {
    this.#source = source;
    this.#emit = emit;
  }

  add(record: CallRecord, extent?: Extent, unverified = false): void {
    this.#waiting.set(record.id, historyEntryOf(record, extent, unverified));
    if (this.#waiting.size >= BATCH_ROWS) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting.size > 0) this.#emit?.("calls", { source: this.#source, entries: [...this.#waiting.values()] });
    this.#waiting.clear();
  }

  /** For calls that were shown while older ones were still being read. */
  moveToEnd(ids: string[]): void {
    this.flush();
    if (ids.length > 0) this.#emit?.("latest", { source: this.#source, ids });
  }

  /** Tells the extension to forget its rows: what follows comes from this file. */
  restart(file: string): void {
    this.#waiting.clear();
    this.#reported = "";
    this.#emit?.("log", { source: this.#source, file });
  }

  /** Sends the rows so far, and the log's health if that has changed. */
  report(health: LogHealth): void {
    this.flush();
    const text = JSON.stringify(health);
    if (text !== this.#reported) this.#emit?.("health", { source: this.#source, health });
    this.#reported = text;
  }

  /** A read that is still under way must not add to the next log's rows. */
  close(): void {
    this.#emit = undefined;
  }
}
