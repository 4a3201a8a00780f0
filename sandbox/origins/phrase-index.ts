import { PagedInts } from "./paged-ints.js";
import { partsOf } from "./parts.js";
import { TokenRuns, lastUpTo } from "./token-runs.js";
import { type Token, scanTokens } from "./tokens.js";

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
  /** The parts of an entry's words follow its tokens, each on its own. */
  readonly #firstParts: number[] = [];
  /** Each token's start and end, side by side. */
  readonly #offsets = new PagedInts();
  #characters = 0;

  readonly #sure: boolean;

  /** An index that ignores case is for distrust, so it also finds the parts of a word that are not sure. */
  constructor(options: { ignoresCase: boolean }) {
    this.#sure = !options.ignoresCase;
    this.#runs = new TokenRuns(options);
  }

  /** An estimate of the memory held. */
  get bytes(): number {
    const runs = this.#runs;
    return runs.bytes + runs.size * BYTES_PER_TOKEN + this.#entries.length * BYTES_PER_ENTRY + this.#characters;
  }

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  add(entry: Entry): void {
    const runs = this.#runs;
    this.#entries.push(entry);
    this.#firstPositions.push(runs.size);
    this.#characters += entry.text.length;
    const append = ({ key, start, end }: Token): void => {
      this.#offsets.set(runs.size * 2, start);
      this.#offsets.set(runs.size * 2 + 1, end);
      runs.append(key);
    };
    const parts = new Map<string, Token>();
    scanTokens(entry.text, (token) => {
      append(token);
      for (const part of partsOf(entry.text, token, { sure: this.#sure }))
        if (!parts.has(part.key)) parts.set(part.key, part);
    });
    runs.endText();
    this.#firstParts.push(runs.size);
    for (const part of parts.values()) {
      append(part);
      runs.endText();
    }
  }

  /** Where the keys stand one after another, oldest first. */
  *find(keys: readonly string[], { parts = true } = {}): Generator<Occurrence<Entry>> {
    for (const first of this.#runs.find(keys)) {
      const index = lastUpTo(this.#firstPositions, first);
      if (!parts && first >= this.#firstParts[index]!) continue;
      const entry = this.#entries[index]!;
      yield { entry, start: this.#offsets.get(first * 2), end: this.#offsets.get((first + keys.length) * 2 - 1) };
    }
  }
}
