// The name under which clients know a tool.
import { sha256Hex } from "../intent/canonical.js";

/** What the models' APIs take. */
const FITS = /^[\w-]{1,64}$/;
const ALIAS_ENDING = /_h[\da-f]{12}$/;
/** An alias still fits when an agent puts `mcp__gatehouse__` before it. */
const [HEAD, TAIL] = [10, 24];

/** A client's own host stamps a call with the name that it sent. */
export function isNameOf(tool: string, given: string): boolean {
  return given === tool || given === publishedName(tool);
}

/**
 * The name itself if it fits, and else an alias that depends on nothing but the name.
 * A name that looks like an alias gets one too, so that no tool can take the place of another.
 */
export function publishedName(name: string): string {
  if (FITS.test(name) && !ALIAS_ENDING.test(name)) return name;
  const plain = name.replace(/[^\w-]+/g, "_");
  const stem = plain.length > HEAD + TAIL ? plain.slice(0, HEAD) + plain.slice(-TAIL) : plain;
  return `${stem}_h${sha256Hex(JSON.stringify(name)).slice(0, 12)}`;
}
