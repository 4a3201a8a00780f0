import { type Json, type JsonObject, isExactNumber } from "../util/json.js";

export const MAX_TOOL_NAME = 200;

export interface ArgumentLimits {
  /** Of the arguments as canonical UTF-8. */
  bytes: number;
  depth: number;
  /** Object members and list items, at every level together. */
  entries: number;
}

export const DEFAULT_ARGUMENT_LIMITS: ArgumentLimits = { bytes: 1024 * 1024, depth: 32, entries: 100_000 };

const UNSAFE_KEYS = new Set(["__proto__", "constructor", "prototype"]);

export type ArgumentsCopy = { ok: true; arguments: JsonObject } | { ok: false; unsafeKey: boolean; message: string };

class Unfit extends Error {
  constructor(
    message: string,
    readonly unsafeKey = false,
  ) {
    super(message);
  }
}

/**
 * Copies arguments into plain JSON that hashes and travels unchanged, or says why that cannot be done.
 * Everything after this works on the copy, so the caller cannot change what is being checked.
 */
export function copyArguments(input: unknown, limits: ArgumentLimits): ArgumentsCopy {
  let entries = 0;
  let characters = 0;

  function copy(value: unknown, depth: number): Json {
    if (typeof value === "string") return text(value);
    if (typeof value === "number") return exactNumber(value);
    if (typeof value === "boolean" || value === null) return value;
    if (depth > limits.depth) throw new Unfit(`The arguments are nested deeper than the limit of ${limits.depth}.`);
    if (Array.isArray(value)) {
      count(value.length);
      return Array.from(value, (item) => copy(item, depth + 1));
    }
    if (!isPlainObject(value)) throw new Unfit("The arguments hold a value that is not JSON.");
    const keys = Object.keys(value);
    count(keys.length);
    const members: JsonObject = {};
    for (const key of keys) {
      if (UNSAFE_KEYS.has(key)) throw new Unfit(`The arguments use "${key}" as a key.`, true);
      const member = value[key];
      if (member !== undefined) members[text(key)] = copy(member, depth + 1);
    }
    return members;
  }

  function text(value: string): string {
    characters += value.length;
    return exactText(value);
  }

  function count(more: number): void {
    entries += more;
    if (entries > limits.entries)
      throw new Unfit(`The arguments hold more than the limit of ${limits.entries} entries.`);
  }

  try {
    if (!isPlainObject(input)) throw new Unfit("The arguments must be a JSON object.");
    const copied = copy(input, 1) as JsonObject;
    // An escape takes six bytes, and no entry over 32 beside its text. Most calls are far below the limit.
    const atMost = characters * 6 + (entries + 1) * 32;
    if (atMost > limits.bytes && Buffer.byteLength(JSON.stringify(copied)) > limits.bytes) {
      throw new Unfit(`The arguments are larger than the limit of ${limits.bytes} bytes.`);
    }
    return { ok: true, arguments: copied };
  } catch (error) {
    if (!(error instanceof Unfit)) throw error;
    return { ok: false, unsafeKey: error.unsafeKey, message: error.message };
  }
}

function exactNumber(value: number): number {
  if (!isExactNumber(value)) throw new Unfit("A number is too large to be read exactly; send it as a string.");
  // -0 is hashed as 0, so it is dispatched as 0.
  return value === 0 ? 0 : value;
}

function exactText(text: string): string {
  if (!text.isWellFormed()) throw new Unfit("A string holds half of a surrogate pair, which has no UTF-8 form.");
  return text;
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
