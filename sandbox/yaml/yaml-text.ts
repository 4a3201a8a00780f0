// Writes names and values so that YAML reads them back unchanged, whatever they hold.
import { stringify } from "yaml";
import { type Json, isJsonObject } from "../util/json.js";
import { nearest } from "../util/nearest.js";

/** Fit to stand as a key or a value, in block or flow style. */
export function scalarText(text: string): string {
  if (/^[A-Za-z_][\w-]*$/.test(text)) return stringify(text).trim();
  // JSON leaves these raw, and an editor would hide them or break the line at them.
  return JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) =>
    character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}

/** The entries of a block or the items of a list, each on one line as between { } or [ ]. */
export function flowEntries(value: Json): string[] {
  if (Array.isArray(value)) return value.map(flowText);
  return Object.entries(value ?? {}).map(([key, member]) => `${scalarText(key)}: ${flowText(member)}`);
}

export function flowText(value: Json): string {
  if (Array.isArray(value)) return `[${flowEntries(value).join(", ")}]`;
  if (isJsonObject(value)) return Object.keys(value).length === 0 ? "{}" : `{ ${flowEntries(value).join(", ")} }`;
  return typeof value === "string" ? scalarText(value) : JSON.stringify(value);
}

/** The nearest of the names, as it has to be written in place of the given one. */
export function nearestText(given: string, names: Iterable<string>): string | undefined {
  const meant = nearest(given, names);
  return meant && scalarText(meant);
}
