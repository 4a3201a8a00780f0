import { GramChains } from "./gram-chains.js";
import { scanTokens } from "./tokens.js";

const GRAM_LENGTHS = [4, 2, 1];
const INITIAL_CAPACITY = 256;
const BETWEEN_TEXTS = 0;

// What an entry, a token and a distinct word cost on the heap, roughly.
const BYTES_PER_ENTRY = 160;
const BYTES_PER_TOKEN = 40;
const BYTES_PER_WORD = 64;

export interface Occurrence<Entry> {
  entry: Entry;
  start: number;
  end: number;
}

/** Finds a run of tokens in all the texts added so far, in time that does not grow with them. */
export class PhraseIndex<Entry extends { text: string }> {
  readonly #ignoresCase: boolean;
  readonly #wordIds = new Map<string, number>();
  readonly #entries: Entry[] = [];
  readonly #firstPositions: number[] = [];
  #tokens: Int32Array = new Int32Array(INITIAL_CAPACITY);
  #starts: Int32Array = new Int32Array(INITIAL_CAPACITY);
  #ends: Int32Array = new Int32Array(INITIAL_CAPACITY);
  #chains = GRAM_LENGTHS.map((length) => new GramChains(length, INITIAL_CAPACITY));
  #size = 1;
  #characters = 0;

  constructor({ ignoresCase }: { ignoresCase: boolean }) {
    this.#ignoresCase = ignoresCase;
  }

  /** An estimate of the memory held. */
  get bytes(): number {
    const structure = this.#size * BYTES_PER_TOKEN + this.#wordIds.size * BYTES_PER_WORD;
    return structure + this.#entries.length * BYTES_PER_ENTRY + this.#characters;
  }

  add(entry: Entry): void {
    this.#entries.push(entry);
    this.#firstPositions.push(this.#size);
    this.#characters += entry.text.length;
    scanTokens(entry.text, ({ key, start, end }) => this.#append(this.#intern(this.#spell(key)), start, end));
    this.#append(BETWEEN_TEXTS, 0, 0);
  }

  /** Where the keys stand one after another, oldest first. */
  *find(keys: readonly string[]): Generator<Occurrence<Entry>> {
    const phrase: number[] = [];
    for (const key of keys) {
      const id = this.#wordIds.get(this.#spell(key));
      if (id === undefined) return;
      phrase.push(id);
    }
    const chains = this.#chains.find(({ length }) => length <= phrase.length);
    if (!chains) return;

    let rarest = 0;
    for (let offset = 1; offset + chains.length <= phrase.length; offset++) {
      if (chains.count(phrase, offset) < chains.count(phrase, rarest)) rarest = offset;
    }
    for (const position of chains.positions(phrase, rarest)) {
      const first = position - rarest;
      if (!phrase.every((id, index) => this.#tokens[first + index] === id)) continue;
      yield { entry: this.#entryAt(first), start: this.#starts[first]!, end: this.#ends[first + phrase.length - 1]! };
    }
  }

  #spell(key: string): string {
    return this.#ignoresCase ? key.toLowerCase() : key;
  }

  #intern(word: string): number {
    let id = this.#wordIds.get(word);
    if (id === undefined) this.#wordIds.set(word, (id = this.#wordIds.size + 1));
    return id;
  }

  #append(id: number, start: number, end: number): void {
    if (this.#size === this.#tokens.length) this.#grow();
    this.#tokens[this.#size] = id;
    this.#starts[this.#size] = start;
    this.#ends[this.#size] = end;
    this.#chain(this.#size++);
  }

  /** Files the runs that end at this position and lie within one text. */
  #chain(last: number): void {
    for (const chains of this.#chains) {
      let run = 0;
      while (run < chains.length && this.#tokens[last - run] !== BETWEEN_TEXTS) run++;
      if (run === chains.length) chains.add(this.#tokens, last - run + 1);
    }
  }

  #grow(): void {
    const capacity = this.#size * 2;
    const grown = (values: Int32Array): Int32Array => {
      const larger = new Int32Array(capacity);
      larger.set(values);
      return larger;
    };
    this.#tokens = grown(this.#tokens);
    this.#starts = grown(this.#starts);
    this.#ends = grown(this.#ends);
    this.#chains = GRAM_LENGTHS.map((length) => new GramChains(length, capacity));
    for (let position = 1; position < this.#size; position++) this.#chain(position);
  }

  #entryAt(position: number): Entry {
    let low = 0;
    let high = this.#entries.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#firstPositions[middle]! <= position) low = middle;
      else high = middle - 1;
    }
    return this.#entries[low]!;
  }
}
