// JSON.parse rounds a number past 2^53. Its digits are noted beside the parsed value, which so stays plain JSON.
import { randomBytes } from "node:crypto";
import { type Json, type JsonObject, isExactNumber } from "./json.js";

/** Carries digits through JSON.parse and JSON.stringify. It never leaves this file. */
const MARK = `number-${randomBytes(6).toString("hex")} `;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");
/** A string ends at the first quote after an even run of backslashes. A loop over its escapes would overflow the stack. */
const STRING_OR_NUMBER = /"[^]*?(?<!\\)(?:\\\\)*"|-?\d[\d.eE+-]*/g;
const MAY_HOLD_LARGE_NUMBER = /[:,[]\s*-?(?:\d{16}|[\d.]+[eE]\+?\d+\s*[,\]}])/;
/** More than a record shows. A message can hold a million, and noting them all would hold the gate up for seconds. */
const MAX_CLIENT_NOTES = 1000;

/** By the object or list that holds the number, and its key there. A copy of that holder has no notes. */
const notes = new WeakMap<object, Map<string, string>>();

/** For a server's message. A large integer becomes its digits as text, and `stringifyExactly` makes it a number again. */
export function parseExactly(text: string): unknown {
  return parseWithNotes(text, (token) => /^-?\d+$/.test(token) && isLarge(token), String);
}

/** For a client's message. A large number is rounded as usual, so that the gate refuses it, and `digitsAt` has it as sent. */
export function parseNotingDigits(text: string): unknown {
  let noted = 0;
  return parseWithNotes(text, (token) => isLarge(token) && ++noted <= MAX_CLIENT_NOTES, Number);
}

export function digitsAt(holder: object, key: string): string | undefined {
  return notes.get(holder)?.get(key);
}

/** A copy that keeps the notes. A member that is given as undefined is left out. */
export function changed(holder: JsonObject, members: Record<string, Json | undefined>): JsonObject {
  const copy: Record<string, Json | undefined> = { ...holder, ...members };
  for (const key in members) if (members[key] === undefined) delete copy[key];
  const noted = notes.get(holder);
  if (noted) notes.set(copy, noted);
  return copy as JsonObject;
}

/** For a value that is computed with, such as a schema and its bounds. */
export function withRoundedNumbers<Value extends object>(value: Value): Value {
  return JSON.parse(stringifyExactly(value)) as Value;
}

export function stringifyExactly(message: object): string {
  const text = JSON.stringify(message);
  if (!/"-?\d{16}/.test(text)) return text;
  return JSON.stringify(message, function (this: object, key, value: unknown) {
    return typeof value === "string" && digitsAt(this, key) === value ? MARK + value : value;
  }).replace(MARKED, "$1");
}

function isLarge(token: string): boolean {
  return !token.startsWith('"') && !isExactNumber(Number(token));
}

function parseWithNotes(text: string, isNoted: (token: string) => boolean, read: (digits: string) => unknown): unknown {
  // Parsed as it is first, since the search below is quick only on text whose strings are all closed.
  const value: unknown = JSON.parse(text);
  if (!MAY_HOLD_LARGE_NUMBER.test(text)) return value;
  const marked = text.replace(STRING_OR_NUMBER, (token) => (isNoted(token) ? `"${MARK}${token}"` : token));
  if (marked.length === text.length) return value;

  // Not a reviver, which would overflow the stack on a deeply nested message.
  const root: unknown = JSON.parse(marked);
  const holders = [root] as Record<string, unknown>[];
  for (let holder = holders.pop(); holder; holder = holders.pop()) {
    for (const key of Object.keys(holder)) {
      const member = holder[key];
      if (typeof member === "object" && member !== null) holders.push(member as Record<string, unknown>);
      if (typeof member !== "string" || !member.startsWith(MARK)) continue;
      const digits = member.slice(MARK.length);
      holder[key] = read(digits);
      notes.set(holder, (notes.get(holder) ?? new Map<string, string>()).set(key, digits));
    }
  }
  return root;
}
