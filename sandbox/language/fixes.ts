// The edits that put a problem right.
import { leavesOf } from "../config/argument-leaves.js";
import { draftAllowRule, draftBinding, draftGuard } from "../config/draft/draft.js";
import { aboutTool, guessKind } from "../config/draft/guess-kind.js";
import { type TextEdit, addEntries } from "../yaml/add-entries.js";
import { InputError, type Problem } from "../yaml/problem.js";
import { scalarText } from "../yaml/yaml-text.js";
import type { Knowledge } from "./vocabulary.js";

export interface Fix {
  title: string;
  edit: TextEdit;
}

/** `text` is that of the problem's file. */
export function replacementFix(
  { replacement, line, column, endLine, endColumn }: Problem,
  text: string,
): Fix | undefined {
  if (replacement === undefined) return undefined;
  const offset = offsetOf(text, line, column);
  // The span of a block scalar takes in its last line break.
  const { length } = text.slice(offset, offsetOf(text, endLine, endColumn)).trimEnd();
  return { title: `Change to ${replacement}`, edit: { offset, length, text: replacement } };
}

/** `file` is the configuration to add to, and `text` its text. Throws an InputError if that cannot be done. */
export function additionFix(
  lacks: NonNullable<Problem["lacks"]>,
  file: string,
  text: string,
  { config, tools }: Knowledge,
): Fix {
  if (lacks.what === "guard") return guardFix(lacks, file, text, { config, tools });
  const { what, tool } = lacks;
  if (what === "rule") {
    if (tool.includes("*")) throw new InputError(`In a rule, the * in "${tool}" would stand for other tools too.`);
    const rule = draftAllowRule(
      tool,
      config.rules.map(({ id }) => id),
    );
    return { title: `Allow this tool: ${tool}`, edit: addEntries(text, "rules", rule, file) };
  }
  if (tools.bound.includes(tool)) throw new InputError(`${tool} already has a binding.`);
  const provided = tools.provided.get(tool);
  if (!provided) throw new InputError(`No module or server provides a tool named "${tool}".`);
  const siblings = [...tools.provided.values()].filter(({ server }) => server === provided.server);
  return { title: `Bind this tool: ${tool}`, edit: addEntries(text, "tools", draftBinding(provided, siblings), file) };
}

/** By the guess that a draft would make. */
function guardFix(
  { tool, argument }: { tool: string; argument: string },
  file: string,
  text: string,
  { config, tools }: Knowledge,
): Fix {
  const leaves = leavesOf(tools.argumentsOf(tool)?.root ?? {});
  const leaf = leaves.find(({ path }) => path === argument);
  if (!leaf) throw new InputError(`${tool} has no argument "${argument}".`);
  const { kind } = guessKind(leaf, aboutTool(tool, tools.provided.get(tool)?.description, leaves));
  const add = (key: string, entries: string): TextEdit => addEntries(text, ["tools", tool, key], entries, file);
  if (kind === "free") return { title: `List ${argument} as free`, edit: add("free", `- ${scalarText(argument)}`) };
  const guard = draftGuard(argument, kind, config.bindings.get(tool)?.readOnly ?? false);
  return { title: `Guard ${argument} as ${kind}`, edit: add("sensitive", guard) };
}

function offsetOf(text: string, line: number, column: number): number {
  return text.split("\n", line - 1).reduce((offset, { length }) => offset + length + 1, column - 1);
}
