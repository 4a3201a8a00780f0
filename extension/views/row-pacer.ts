import type { CallRow } from "../../sandbox/record/row.js";

/** More than a panel shows at once. */
const BURST_ROWS = 50;
const REST_MS = 200;

/** Passes rows on at once, but in a burst only a few times a second: a page that drew each batch would fall behind. */
export class RowPacer {
  readonly #send: (rows: CallRow[]) => void;
  readonly #held: CallRow[][] = [];
  #isResting = false;

  constructor(send: (rows: CallRow[]) => void) {
    this.#send = send;
  }

  add(rows: CallRow[]): void {
    this.#held.push(rows);
    if (!this.#isResting) this.#sendAndRest();
  }

  /** Before a message that may speak of a row that is still held. Gives how many there were. */
  flush(): number {
    const rows = this.#held.splice(0).flat();
    if (rows.length > 0) this.#send(rows);
    return rows.length;
  }

  #sendAndRest(): void {
    this.#isResting = this.flush() >= BURST_ROWS;
    if (this.#isResting) setTimeout(() => this.#sendAndRest(), REST_MS);
  }
}
