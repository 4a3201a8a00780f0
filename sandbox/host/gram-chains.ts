const MAX_COUNT = 0xffff;

/**
 * For every run of `length` tokens, the positions where it starts, oldest first.
 * Runs share buckets, so a caller must compare the tokens at each position it is given.
 */
export class GramChains {
  // Each bucket is a ring: it points at its newest position, and that one at the oldest. Position 0 means none.
  readonly #newest: Int32Array;
  readonly #counts: Uint16Array;
  readonly #next: Int32Array;
  readonly length: number;

  /** `capacity` is a power of two. */
  constructor(length: number, capacity: number) {
    this.length = length;
    this.#newest = new Int32Array(capacity / 4);
    this.#counts = new Uint16Array(capacity / 4);
    this.#next = new Int32Array(capacity);
  }

  add(tokens: ArrayLike<number>, position: number): void {
    const bucket = this.#bucket(tokens, position);
    const newest = this.#newest[bucket] || position;
    this.#next[position] = newest === position ? position : this.#next[newest]!;
    this.#next[newest] = position;
    this.#newest[bucket] = position;
    this.#counts[bucket] = Math.min(this.#counts[bucket]! + 1, MAX_COUNT);
  }

  count(tokens: ArrayLike<number>, offset: number): number {
    return this.#counts[this.#bucket(tokens, offset)]!;
  }

  *positions(tokens: ArrayLike<number>, offset: number): Generator<number> {
    const newest = this.#newest[this.#bucket(tokens, offset)]!;
    if (newest === 0) return;
    let position = newest;
    do {
      position = this.#next[position]!;
      yield position;
    } while (position !== newest);
  }

  #bucket(tokens: ArrayLike<number>, offset: number): number {
    let hash = tokens[offset]!;
    for (let index = 1; index < this.length; index++) {
      hash = Math.imul(hash, 0x9e3779b1);
      hash = Math.imul(hash ^ (hash >>> 15) ^ tokens[offset + index]!, 0x85ebca6b);
      hash ^= hash >>> 13;
    }
    return hash & (this.#newest.length - 1);
  }
}
