import { hash } from "node:crypto";

/** RFC 8785: every key in UTF-16 code unit order. As in `JSON.stringify`, undefined members are left out. */
export function jcs(value: unknown): string {
  return serialize(value, (keys) => keys.toSorted());
}

/** The intent's form: keys that are array indices come first, in numeric order, and the rest as in RFC 8785. */
export function intentCanonical(value: unknown): string {
  return serialize(value, (keys) => {
    // Object.keys already lists array indices first, in numeric order.
    const indices = keys.filter(isArrayIndex);
    return indices.length === 0 ? keys.toSorted() : [...indices, ...keys.slice(indices.length).toSorted()];
  });
}

export function sha256Hex(text: string): string {
  return hash("sha256", text, "hex");
}

export function sha256Tag(text: string): string {
  return `sha256:${sha256Hex(text)}`;
}

/** What two identical calls share, although their intents differ. */
export function digestArguments(args: unknown): string {
  return sha256Tag(jcs(args));
}

function isArrayIndex(key: string): boolean {
  return /^(?:0|[1-9]\d{0,9})$/.test(key) && Number(key) < 2 ** 32 - 1;
}

function serialize(value: unknown, order: (keys: string[]) => string[]): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (Array.isArray(value)) return `[${value.map((item) => serialize(item, order)).join(",")}]`;
  let members = "";
  for (const key of order(Object.keys(value))) {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined) members += `${members && ","}${JSON.stringify(key)}:${serialize(member, order)}`;
  }
  return `{${members}}`;
}
