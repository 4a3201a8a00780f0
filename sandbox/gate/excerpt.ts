import type { Json } from "../intent/json.js";
import { isExactNumber } from "../intent/limits.js";
import { clip } from "../intent/text.js";

const MAX_DEPTH = 8;
const MAX_ENTRIES = 400;
const MAX_TEXT = 2000;
const MAC_CHARACTERS = 8;
/** A client may send a stamp as JSON text by mistake. It is refused then, so its nonce is still unspent. */
const MAC_IN_TEXT = /(?<="mac":\s?")[\da-f]{64}/g;

/** A bounded copy of unchecked input, for the record only. A MAC is cut short, so that no log holds a usable key. */
export function excerpt(input: unknown): Json {
  let entriesLeft = MAX_ENTRIES;

  function copy(value: unknown, depth: number, key?: string): Json {
    if (typeof value === "string")
      return key === "mac"
        ? clip(value, MAC_CHARACTERS)
        : clip(value, MAX_TEXT).replace(MAC_IN_TEXT, (mac) => clip(mac, MAC_CHARACTERS));
    if (typeof value === "number") return isExactNumber(value) ? value : "(a number too large to read exactly)";
    if (typeof value === "boolean") return value;
    if (typeof value !== "object" || value === null) return null;
    if (depth === MAX_DEPTH) return "…";

    const keys = Array.isArray(value)
      ? value.slice(0, MAX_ENTRIES + 1).map((_, index) => String(index))
      : Object.keys(value);
    const members: [string, Json][] = [];
    for (const name of keys) {
      if (entriesLeft-- <= 0) {
        members.push(["…", "…"]);
        break;
      }
      members.push([clip(name, 200), copy((value as Record<string, unknown>)[name], depth + 1, name)]);
    }
    return Array.isArray(value) ? members.map(([, item]) => item) : Object.fromEntries(members);
  }
  return copy(input, 0);
}
