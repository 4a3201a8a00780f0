import { GramChains } from "./gram-chains.js";
import { PagedInts } from "./paged-ints.js";

const GRAM_LENGTHS = [4, 2, 1];
const LONGEST_GRAM = Math.max(...GRAM_LENGTHS);
const FIRST_BUCKETS = 64;
const TOKENS_PER_BUCKET = 4;
const BETWEEN_TEXTS = 0;
// What a token and a distinct word cost in memory, roughly.
const BYTES_PER_TOKEN = 32;
const BYTES_PER_WORD = 64;

/** Finds a run of tokens in all the texts added so far, in time that does not grow with them. It keeps no text. */
export class TokenRuns {
  readonly #ignoresCase: boolean;
  readonly #wordIds = new Map<string, number>();
  readonly #tokens = new PagedInts();
  readonly #chains = GRAM_LENGTHS.map((length) => new GramChains(length));
  /** The latest tokens that were filed, the newest last. */
  readonly #window = Array.from({ length: LONGEST_GRAM }, () => BETWEEN_TEXTS);
  #buckets = FIRST_BUCKETS;
  #size = 1;

  constructor({ ignoresCase }: { ignoresCase: boolean }) {
    this.#ignoresCase = ignoresCase;
    this.#refile();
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
      if (phrase.every((id, index) => this.#tokens.get(first + index) === id)) yield first;
    }
  }

  #spell(key: string): string {
    return this.#ignoresCase ? key.toLowerCase() : key;
  }

  #push(id: number): void {
    if (this.#size === this.#buckets * TOKENS_PER_BUCKET) {
      this.#buckets *= 2;
      this.#refile();
    }
    this.#tokens.set(this.#size, id);
    this.#file(id, this.#size++);
  }

  /** Files the runs that end at this position and lie within one text. */
  #file(id: number, last: number): void {
    const window = this.#window;
    let run = 0;
    for (let index = 0; index < LONGEST_GRAM; index++) {
      window[index] = index + 1 < LONGEST_GRAM ? window[index + 1]! : id;
      run = window[index] === BETWEEN_TEXTS ? 0 : run + 1;
    }
    for (const chains of this.#chains)
      if (chains.length <= run) chains.add(window, LONGEST_GRAM - chains.length, last - chains.length + 1);
  }

  #refile(): void {
    for (const chains of this.#chains) chains.reset(this.#buckets);
    for (let position = 0; position < this.#size; position++) this.#file(this.#tokens.get(position), position);
  }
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
