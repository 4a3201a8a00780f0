import { GramChains } from "./gram-chains.js";

const GRAM_LENGTHS = [4, 2, 1];
const INITIAL_CAPACITY = 256;
const BETWEEN_TEXTS = 0;
// What a token and a distinct word cost in memory, roughly.
const BYTES_PER_TOKEN = 32;
const BYTES_PER_WORD = 64;

/** Finds a run of tokens in all the texts added so far, in time that does not grow with them. It keeps no text. */
export class TokenRuns {
  readonly #ignoresCase: boolean;
  readonly #wordIds = new Map<string, number>();
  #tokens: Int32Array = new Int32Array(INITIAL_CAPACITY);
  #chains = GRAM_LENGTHS.map((length) => new GramChains(length, INITIAL_CAPACITY));
  #size = 1;

  constructor({ ignoresCase }: { ignoresCase: boolean }) {
    this.#ignoresCase = ignoresCase;
  }

  /** The position that the next token gets. */
  get size(): number {
    return this.#size;
  }

  /** An estimate of the memory held. */
  get bytes(): number {
    return this.#size * BYTES_PER_TOKEN + this.#wordIds.size * BYTES_PER_WORD;
  }

  append(key: string): void {
    const word = this.#spell(key);
    let id = this.#wordIds.get(word);
    if (id === undefined) this.#wordIds.set(word, (id = this.#wordIds.size + 1));
    this.#push(id);
  }

  /** No run reaches across this point. */
  endText(): void {
    this.#push(BETWEEN_TEXTS);
  }

  /** The positions from which the keys stand one after another, oldest first. */
  *find(keys: readonly string[]): Generator<number> {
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
      if (phrase.every((id, index) => this.#tokens[first + index] === id)) yield first;
    }
  }

  #spell(key: string): string {
    return this.#ignoresCase ? key.toLowerCase() : key;
  }

  #push(id: number): void {
    if (this.#size === this.#tokens.length) this.#grow();
    this.#tokens[this.#size] = id;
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
    this.#tokens = doubled(this.#tokens);
    this.#chains = GRAM_LENGTHS.map((length) => new GramChains(length, this.#tokens.length));
    for (let position = 1; position < this.#size; position++) this.#chain(position);
  }
}

export function doubled(values: Int32Array): Int32Array {
  const larger = new Int32Array(values.length * 2);
  larger.set(values);
  return larger;
}

/** Of rising numbers, the index of the last that is not above `value`. */
export function lastUpTo(rising: readonly number[], value: number): number {
  let low = 0;
  let high = rising.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (rising[middle]! <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
