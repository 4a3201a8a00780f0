import { PagedInts } from "./paged-ints.js";

const MAX_COUNT = 0xffff;

/**
 * For every run of `length` tokens, the positions where it starts, oldest first.
 * Runs share buckets, so a caller must compare the tokens at each position it is given.
 */
export class GramChains {
  // Each bucket is a ring: it points at its newest position, and that one at the oldest. Position 0 means none.
  #newest = new Int32Array(0);
  #counts = new Uint16Array(0);
  readonly #next = new PagedInts();
  readonly length: number;

  constructor(length: number) {
    this.length = length;
  }

  /** Forgets every run. `buckets` is a power of two. */
  reset(buckets: number): void {
    this.#newest = new Int32Array(buckets);
    this.#counts = new Uint16Array(buckets);
  }

  /** The run is the first `length` of these tokens from `offset` on, here and below. */
  add(tokens: readonly number[], offset: number, position: number): void {
    const bucket = this.#bucket(tokens, offset);
    const newest = this.#newest[bucket] || position;
    this.#next.set(position, newest === position ? position : this.#next.get(newest));
    this.#next.set(newest, position);
    this.#newest[bucket] = position;
    this.#counts[bucket] = Math.min(this.#counts[bucket]! + 1, MAX_COUNT);
  }

  count(tokens: readonly number[], offset: number): number {
    return this.#counts[this.#bucket(tokens, offset)]!;
  }

  *positions(tokens: readonly number[], offset: number): Generator<number> {
    const newest = this.#newest[this.#bucket(tokens, offset)]!;
    if (newest === 0) return;
    let position = newest;
    do {
      position = this.#next.get(position);
      yield position;
    } while (position !== newest);
  }

  #bucket(tokens: readonly number[], offset: number): number {
    let hash = tokens[offset]!;
    for (let index = 1; index < this.length; index++) {
      hash = Math.imul(hash, 0x9e3779b1);
      hash = Math.imul(hash ^ (hash >>> 15) ^ tokens[offset + index]!, 0x85ebca6b);
      hash ^= hash >>> 13;
    }
    return hash & (this.#newest.length - 1);
  }
}
