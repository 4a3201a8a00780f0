const PAGE_BITS = 11;
const PAGE_SIZE = 1 << PAGE_BITS;

/** A growing list of 32-bit integers. It is never copied, so growing does not hold its memory twice. */
export class PagedInts {
  readonly #pages: Int32Array[] = [];

  /** 0 where nothing was set. */
  get(index: number): number {
    return this.#pages[index >> PAGE_BITS]?.[index & (PAGE_SIZE - 1)] ?? 0;
  }

  set(index: number, value: number): void {
    (this.#pages[index >> PAGE_BITS] ??= new Int32Array(PAGE_SIZE))[index & (PAGE_SIZE - 1)] = value;
  }
}
