import { messageOf, visible } from "../util/text.js";
import { InputError } from "../yaml/problem.js";

/** The cause, with its place if it has one, and never a stack trace. */
export function reportError(error: unknown): void {
  const isPlaced = error instanceof InputError && error.problems.length > 0;
  console.error(isPlaced ? error.message : `gatehouse: ${visible(messageOf(error))}`);
}
