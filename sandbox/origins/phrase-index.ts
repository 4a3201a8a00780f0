import { PagedInts } from "./paged-ints.js";
import { TokenRuns, lastUpTo } from "./token-runs.js";
import { scanTokens } from "./tokens.js";

// Beside what `TokenRuns` holds: an entry on the heap, and a token's two offsets.
const BYTES_PER_ENTRY = 160;
const BYTES_PER_TOKEN = 8;

export interface Occurrence<Entry> {
  entry: Entry;
  start: number;
  end: number;
}

/** Finds a run of tokens, and says in which text and at which characters it stands. */
export class PhraseIndex<Entry extends { text: string }> {
  readonly #runs: TokenRuns;
  readonly #entries: Entry[] = [];
  readonly #firstPositions: number[] = [];
  /** Each token's start and end, side by side. */
  readonly #offsets = new PagedInts();
  #characters = 0;

  constructor(options: { ignoresCase: boolean }) {
    this.#runs = new TokenRuns(options);
  }

  /** An estimate of the memory held. */
  get bytes(): number {
    const runs = this.#runs;
    return runs.bytes + runs.size * BYTES_PER_TOKEN + this.#entries.length * BYTES_PER_ENTRY + this.#characters;
  }

  add(entry: Entry): void {
    const runs = this.#runs;
    this.#entries.push(entry);
    this.#firstPositions.push(runs.size);
    this.#characters += entry.text.length;
    scanTokens(entry.text, ({ key, start, end }) => {
      this.#offsets.set(runs.size * 2, start);
      this.#offsets.set(runs.size * 2 + 1, end);
      runs.append(key);
    });
    runs.endText();
  }

  /** Where the keys stand one after another, oldest first. */
  *find(keys: readonly string[]): Generator<Occurrence<Entry>> {
    for (const first of this.#runs.find(keys)) {
      const entry = this.#entries[lastUpTo(this.#firstPositions, first)]!;
      yield { entry, start: this.#offsets.get(first * 2), end: this.#offsets.get((first + keys.length) * 2 - 1) };
    }
  }
}
