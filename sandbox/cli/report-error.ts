import { InputError } from "../config/problem.js";
import { messageOf, visible } from "../intent/text.js";

/** The cause, with its place if it has one, and never a stack trace. */
export function reportError(error: unknown): void {
  const isPlaced = error instanceof InputError && error.problems.length > 0;
  console.error(isPlaced ? error.message : `gatehouse: ${visible(messageOf(error))}`);
}
