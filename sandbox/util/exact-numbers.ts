// JSON.parse rounds an integer past 2^53. In a server's answer such an id travels as marked text, and leaves as it came.
import { randomBytes } from "node:crypto";
import { isExactNumber } from "./json.js";

const MARK = `integer-${randomBytes(6).toString("hex")}`;
const MARKED = new RegExp(`"${MARK} (-?\\d+)"`, "g");
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function parseExactly(text: string): unknown {
  // Parsed as it is first, since the search below is quick only on text whose strings are all closed.
  const value: unknown = JSON.parse(text);
  if (!/[:,[]\s*-?\d{16}/.test(text)) return value;
  const isRounded = (token: string): boolean => /^-?\d{16,}$/.test(token) && !isExactNumber(Number(token));
  return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isRounded(token) ? `"${MARK} ${token}"` : token)));
}

/** For a value that is computed with, such as a schema and its bounds. */
export function withRoundedNumbers<Value extends object>(value: Value): Value {
  return JSON.parse(stringifyExactly(value)) as Value;
}

export function stringifyExactly(message: object): string {
  const text = JSON.stringify(message);
  return text.includes(MARK) ? text.replace(MARKED, "$1") : text;
}
