import { hash } from "node:crypto";

/** RFC 8785: every key in UTF-16 code unit order. As in `JSON.stringify`, undefined members are left out. */
export function jcs(value: unknown): string {
  return serialize(value, byCodeUnit);
}

/** The intent's form: keys that are array indices come first, in numeric order, and the rest as in RFC 8785. */
export function intentCanonical(value: unknown): string {
  return serialize(value, indicesFirst);
}

export function sha256Hex(text: string | Uint8Array): string {
  return hash("sha256", text, "hex");
}

export function sha256Tag(text: string | Uint8Array): string {
  return `sha256:${sha256Hex(text)}`;
}

/** What two identical calls share, although their intents differ. */
export function digestArguments(args: unknown): string {
  return sha256Tag(jcs(args));
}

function byCodeUnit(keys: string[]): string[] {
  return keys.toSorted();
}

function indicesFirst(keys: string[]): string[] {
  // Object.keys already lists array indices first, in numeric order.
  const firstName = keys.findIndex((key) => !isArrayIndex(key));
  if (firstName <= 0) return firstName === 0 ? keys.toSorted() : keys;
  return [...keys.slice(0, firstName), ...keys.slice(firstName).toSorted()];
}

function isArrayIndex(key: string): boolean {
  return /^(?:0|[1-9]\d{0,9})$/.test(key) && Number(key) < 2 ** 32 - 1;
}

function serialize(value: unknown, order: (keys: string[]) => string[]): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (Array.isArray(value)) return `[${value.map((item) => serialize(item, order)).join(",")}]`;
  let members = "";
  for (const key of order(Object.keys(value))) {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined) members += `${members && ","}${quoted(key)}:${serialize(member, order)}`;
  }
  return `{${members}}`;
}

/** Most strings need no escape, and a call to JSON.stringify for each is most of what hashing costs. */
function quoted(text: string): string {
  return /^[ !#-[\]-~]*$/.test(text) ? `"${text}"` : JSON.stringify(text);
}
