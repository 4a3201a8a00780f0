import { digitsAt } from "../util/exact-numbers.js";
import { type Json, type JsonObject, isExactNumber } from "../util/json.js";
import { clip } from "../util/text.js";

const MAX_DEPTH = 8;
const MAX_ENTRIES = 400;
const MAX_TEXT = 2000;
const MAC_CHARACTERS = 8;
/** A client may send a stamp as JSON text by mistake. It is refused then, so its nonce is still unspent. */
const MAC_IN_TEXT = /(?<="mac":\s?")[\da-f]{64}/g;

/** A bounded copy of unchecked input, for the record only. A MAC is cut short, so that no log holds a usable key. */
export function excerpt(input: unknown): Json {
  let entriesLeft = MAX_ENTRIES;

  function copy(value: unknown, depth: number, holder: object = {}, key = ""): Json {
    if (typeof value === "string") return key === "mac" ? cutMac(value) : withoutMacs(clip(value, MAX_TEXT));
    if (typeof value === "number" && isExactNumber(value)) return value;
    // As text, since whoever reads the record would round it again.
    if (typeof value === "number" || typeof value === "bigint")
      return clip(digitsAt(holder, key) ?? String(value), MAX_TEXT);
    if (typeof value === "boolean") return value;
    if (typeof value !== "object" || value === null) return null;
    if (depth === MAX_DEPTH) return "…";

    if (Array.isArray(value)) {
      const items: Json[] = [];
      for (const item of value) {
        if (entriesLeft-- <= 0) return [...items, "…"];
        items.push(copy(item, depth + 1, value, String(items.length)));
      }
      return items;
    }
    let members: JsonObject = {};
    for (const name of Object.keys(value)) {
      if (entriesLeft-- <= 0) return { ...members, "…": "…" };
      const member = copy((value as Record<string, unknown>)[name], depth + 1, value, name);
      // Assigning this one name would set the prototype.
      if (name === "__proto__") members = { ...members, [name]: member };
      else members[clip(name, 200)] = member;
    }
    return members;
  }

  return copy(input, 0);
}

function withoutMacs(text: string): string {
  return text.includes('"mac"') ? text.replace(MAC_IN_TEXT, cutMac) : text;
}

/** Three dots, since one character past Latin-1 makes a whole record twice as slow to write. */
function cutMac(mac: string): string {
  return (mac.length > MAC_CHARACTERS ? `${mac.slice(0, MAC_CHARACTERS)}...` : mac).toWellFormed();
}
