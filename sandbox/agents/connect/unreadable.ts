// An agent may skip a whole file of hooks over one comment, and some do so without a word.
import { visit } from "jsonc-parser";
import { shortPath } from "../../yaml/problem.js";
import { AGENT_TITLES, type Agent } from "../names.js";
import { type Extra, FORMATS } from "./formats.js";
import type { HookFile } from "./hook-file.js";

/** A step for each kind of extra that the agent cannot read. The text has no other fault. */
export function unreadableParts({ file, text = "", bom }: HookFile, agent: Agent): string[] {
  const lines: Record<Extra, number[]> = { "byte order mark": bom ? [1] : [], comment: [], "trailing comma": [] };
  let lastSeparatorLine = 0;
  visit(text, {
    onComment: (_offset, _length, line) => lines.comment.push(line + 1),
    onSeparator: (_character, _offset, _length, line) => (lastSeparatorLine = line),
    onError: () => lines["trailing comma"].push(lastSeparatorLine + 1),
  });
  return Object.entries(lines).flatMap(([extra, found]) => {
    if (found.length === 0 || FORMATS[agent].tolerates.some((one) => one === extra)) return [];
    const others = new Set(found).size > 1 ? ", and those after it" : "";
    return `Take out the ${extra} at ${shortPath(file)}:${found[0]}${others}. Until then ${AGENT_TITLES[agent]} cannot read the file, and runs no hook in it.`;
  });
}
