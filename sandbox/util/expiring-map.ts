const SWEEP_INTERVAL_MS = 5000;

/** A map whose entries lapse, and then leave memory without a timer. */
export class ExpiringMap<Value> {
  readonly #entries = new Map<string, { value: Value; expiresAt: number }>();
  readonly #now: () => number;
  #sweptAt = Number.NEGATIVE_INFINITY;
  #forgottenUpTo = Number.NEGATIVE_INFINITY;

  constructor(now: () => number) {
    this.#now = now;
  }

  /** Entries in memory, lapsed or not. */
  get size(): number {
    return this.#entries.size;
  }

  /** The latest expiry among dropped entries. If the clock is set back, what lapsed before this cannot be recognised. */
  get forgottenUpTo(): number {
    return this.#forgottenUpTo;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > this.#now() ? entry.value : undefined;
  }

  set(key: string, value: Value, expiresAt: number): void {
    this.#sweep();
    this.#entries.set(key, { value, expiresAt });
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }

  #sweep(): void {
    const now = this.#now();
    if (Math.abs(now - this.#sweptAt) < SWEEP_INTERVAL_MS) return;
    this.#sweptAt = now;
    for (const [key, { expiresAt }] of this.#entries) {
      if (expiresAt > now) continue;
      this.#entries.delete(key);
      this.#forgottenUpTo = Math.max(this.#forgottenUpTo, expiresAt);
    }
  }
}
