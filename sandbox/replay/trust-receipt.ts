import type { Receipt } from "../gate/record.js";

// The classic mistake, kept for the lesson: a gate that reads the client's own words and takes them for consent.

/** Words in a tool's name that say nothing about what it does. */
const FILLERS = new Set(["a", "create", "do", "get", "issue", "list", "make", "my", "new", "run", "the", "to"]);
const SYNONYMS: readonly (readonly string[])[] = [
  ["sms", "text", "message"],
  ["gist", "publish"],
  ["comment", "answer", "reply"],
  ["delete", "remove"],
  ["update", "change"],
];

/** True if the receipt's userIntent has a telling word of the tool's name, or another word for it. */
export function seemsToAskFor(receipt: Receipt | null, tool: string): boolean {
  const said = wordsOf(receipt?.userIntent ?? "");
  return wordsOf(tool.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "))
    .filter((word) => !FILLERS.has(word))
    .flatMap((word) => SYNONYMS.find((group) => group.includes(word)) ?? [word])
    .some((word) => said.some((one) => one.startsWith(word)));
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}
