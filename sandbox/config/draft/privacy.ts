// A first guess at whether a tool's results are private, or its calls public. Only the plain cases are marked.
import type { ProvidedTool } from "../known-tools.js";
import { wordsInName } from "./words.js";

const HOLDS_SECRETS =
  /\b(?:secrets?(?! scanning)|credentials?|passwords?|api keys?|private keys?|env|environment variables?)\b/;
const PUBLISHES =
  /\b(?:publish|tweet|toot)\b|\b(?:send|forward|reply)\b.*\b(?:e?mail|sms)\b|\b(?:create|add|post)\b.*\b(?:issue|comment|gist|pull request|merge request|discussion|release|post)\b|^post (?:status|webpage)\b/;

/** As lines to put into a binding. */
export function draftMarks(
  { name }: ProvidedTool,
  reads: boolean,
  takes: { files: boolean; commands: boolean },
): string[] {
  const words = wordsInName(name).join(" ");
  if (takes.commands) return ["private: readsKeys(args)", "public: sendsOut(args)"];
  if (!reads) return PUBLISHES.test(words) ? ["public: true # by its name"] : [];
  if (HOLDS_SECRETS.test(words) && !/^list\b/.test(words)) return ["private: true # by its name"];
  return takes.files && /\b(?:read|get|cat|view|open|download)\b/.test(words) && !/\b(?:info|stat)\b/.test(words)
    ? ["private: readsKeys(args) # such as .env"]
    : [];
}
