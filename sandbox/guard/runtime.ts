import { randomUUID } from "node:crypto";

/** The clock and the ids. They are passed in, so that a replay gives the same hashes each time. */
export interface Runtime {
  /** Milliseconds since 1970. */
  now(): number;
  /** A UUID. */
  newId(): string;
}

export const systemRuntime: Runtime = { now: () => Date.now(), newId: () => randomUUID() };
