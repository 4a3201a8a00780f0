// Arguments as text to edit, and back. What is sent must be what the person sees.
import type { Json, JsonObject } from "../../../sandbox/util/json.js";
import { prettyJson } from "../parts/format.js";
import { clip, escapeHidden } from "../parts/hostile-text.js";

/** In text that is known to be JSON: a string, with its colon if it is a key, a number, or a brace. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|(-?\d[\d.eE+-]*)|[{}]/g;

export function argumentsText(args: Json): string {
  return escapeHidden(prettyJson(args));
}

export function readArguments(text: string): { arguments: JsonObject } | { problem: string } {
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch (error) {
    return { problem: `This is not JSON yet. ${(error as SyntaxError).message}` };
  }
  if (typeof value !== "object" || value === null || Array.isArray(value))
    return { problem: 'The arguments must be one object, such as { "name": "value" }.' };
  const problem = whatParsingLoses(text);
  return problem === undefined ? { arguments: value } : { problem };
}

function whatParsingLoses(text: string): string | undefined {
  const openObjects: Set<string>[] = [];
  for (const { 0: token, 1: string, 2: colon, 3: number, index } of text.matchAll(TOKEN)) {
    const at = (problem: string) => `Line ${text.slice(0, index).split("\n").length}: ${problem}`;
    if (token === "{") openObjects.push(new Set());
    else if (token === "}") openObjects.pop();
    else if (number !== undefined && !isExact(number))
      return at(`${clip(number, 40)} cannot be sent exactly as a number. Put it in quotes, or use fewer digits.`);
    else if (string !== undefined && colon !== undefined) {
      const key = JSON.parse(string) as string;
      if (openObjects.at(-1)?.has(key))
        return at(`the key ${clip(string, 40)} comes twice, so one value would be lost.`);
      openObjects.at(-1)?.add(key);
    }
  }
  return undefined;
}

function isExact(written: string): boolean {
  const value = Number(written);
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER && significantDigits(written) === significantDigits(String(value));
}

/** Rounding always changes these, and another spelling of the same number, such as 1.50 or 15e-1, never does. */
function significantDigits(number: string): string {
  return number.replace(/[eE].*|\D/g, "").replace(/^0+|0+$/g, "");
}
