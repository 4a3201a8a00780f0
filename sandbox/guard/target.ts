import { type Json, type JsonObject, own } from "../util/json.js";
import { clip } from "../util/text.js";

const PLACEHOLDER = /\{([^{}]*)\}/g;
const MAX_PLACEHOLDERS = 16;
const MAX_TARGET_LENGTH = 500;
const MAX_OPTIONAL_LENGTH = 150;

export function placeholdersOf(template: string): string[] {
  return template.match(PLACEHOLDER)?.map((placeholder) => placeholder.slice(1, -1).replace(/\?$/, "")) ?? [];
}

/** What is wrong with the template itself, whatever the arguments are. */
export function templateProblem(template: string): string | null {
  const names = placeholdersOf(template);
  if (template === "") return "The target is empty.";
  if (names.length > MAX_PLACEHOLDERS) return `A target takes at most ${MAX_PLACEHOLDERS} placeholders.`;
  if (names.includes("")) return "The target has a placeholder with no name.";
  if (/[{}]/.test(template.replace(PLACEHOLDER, ""))) return "The target has a brace that opens or closes no {name}.";
  return null;
}

/** Fills the template from top-level arguments. Nothing is escaped, and what is filled in is never read again. */
export function resolveTarget(template: string, args: JsonObject): { target: string } | { problem: string } {
  const unusable: string[] = [];
  const target = template.replace(PLACEHOLDER, (_, name: string) => {
    const value = own(args, name);
    if (value !== undefined && value !== "" && typeof value !== "object") return String(value);
    if (name.endsWith("?")) return summaryOf(own(args, name.slice(0, -1)));
    unusable.push(name);
    return "";
  });
  if (unusable.length > 0) {
    return { problem: `The target needs '${unusable[0]}' as a non-empty string, a number or a boolean.` };
  }
  if (target.length === 0 || target.length > MAX_TARGET_LENGTH) {
    return { problem: `The target must have 1 to ${MAX_TARGET_LENGTH} characters.` };
  }
  return { target };
}

/** An optional placeholder refuses nothing: it takes the start of whatever is there. */
function summaryOf(value: Json | undefined): string {
  const words = [value ?? []].flat().filter((item) => typeof item !== "object");
  return clip(words.join(" ").trim().split("\n", 1)[0]!, MAX_OPTIONAL_LENGTH);
}
