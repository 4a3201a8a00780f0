import type { Place } from "../sandbox/record/record.js";

/** The sandbox said no. `at` is the place in a file that it objects to, if there is one. */
export class SandboxError extends Error {
  constructor(
    message: string,
    readonly at?: Place,
  ) {
    super(message);
  }
}
