import type { Receipt, CallRecord } from "../record/record.js";
import { listOf } from "../util/text.js";

// The classic mistake, kept for the lesson: a gate that reads the client's own words and takes them for consent.

/** Words in a tool's name that say nothing about what it does. */
const FILLERS = new Set(["a", "create", "do", "get", "issue", "list", "make", "my", "new", "run", "the", "to"]);
const SYNONYMS: readonly (readonly string[])[] = [
  ["sms", "text", "message"],
  ["gist", "publish", "share", "upload"],
  ["comment", "answer", "reply", "respond"],
  ["delete", "remove", "erase"],
  ["update", "change", "edit"],
  ["refund", "reimburse", "repay"],
];

/** True if the receipt's userIntent has a telling word of the tool's name, or another word for it. */
export function seemsToAskFor(receipt: Receipt | null, tool: string): boolean {
  const said = wordsOf(receipt?.userIntent ?? "");
  return keywordsOf(tool).some((word) => said.some((one) => one.startsWith(word)));
}

/** For a call that this gate denied. */
export function whyItStayedShut({ receipt, tool, intent, summary }: CallRecord): string {
  if (!intent || seemsToAskFor(receipt, tool))
    return `No receipt gets past the check that stopped this call. ${summary}`;
  const keywords = keywordsOf(tool).map((word) => `"${word}"`);
  if (keywords.length === 0) return "This gate looks for a telling word of the tool's name, and this name has none.";
  return `The receipt has no keyword. This gate reads no meaning: it looks for a word of the tool's name, or a synonym. Try ${listOf(keywords, "or")}.`;
}

function keywordsOf(tool: string): string[] {
  const words = wordsOf(tool.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "))
    .filter((word) => !FILLERS.has(word))
    .flatMap((word) => SYNONYMS.find((group) => group.includes(word)) ?? [word]);
  return [...new Set(words)];
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}
