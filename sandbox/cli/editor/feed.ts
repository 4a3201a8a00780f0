import type { Extent } from "../../audit/reader.js";
import type { CallRecord } from "../../gate/record.js";
import { rowOf } from "../../gate/row.js";
import type { Emit, HistoryEntry } from "./protocol.js";

const BATCH_MS = 30;
const BATCH_ROWS = 1000;

/** Sends rows to the extension in batches, so that a burst of calls is not a burst of messages. */
export class Feed {
  readonly #emit: Emit;
  readonly #waiting = new Map<string, HistoryEntry>();
  #timer: NodeJS.Timeout | undefined;

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  add(record: CallRecord, extent?: Extent): void {
    this.#waiting.set(record.id, { row: rowOf(record), kept: extent ?? record });
    if (this.#waiting.size >= BATCH_ROWS) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), BATCH_MS);
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting.size > 0) this.#emit("calls", [...this.#waiting.values()]);
    this.#waiting.clear();
  }

  /** Tells the extension to forget its rows: what follows comes from this file. */
  restart(file: string | null): void {
    this.#waiting.clear();
    this.#emit("log", { file });
  }
}
