// Reads and writes an agent's file of hooks, and refuses one that cannot be edited safely.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { messageOf } from "../../util/text.js";
import { InputError, shortPath } from "../../yaml/problem.js";
import { readText } from "../../yaml/read-text.js";
import { type Agent, HOOK_FILES } from "../names.js";
import { FORMATS, eventsOf } from "./formats.js";
import { childOf } from "./json-edit.js";

const BOM = "\uFEFF";

const CAUSES: Record<string, string> = {
  EACCES: "you may not write there",
  EEXIST: "a part of its path is a file",
  ENOTDIR: "a part of its path is a file",
};

export interface HookFile {
  file: string;
  /** Without the BOM. Undefined if there is no file. */
  text?: string;
  bom: string;
}

export function readHookFile(project: string, agent: Agent): HookFile {
  const file = join(project, HOOK_FILES[agent]);
  if (!existsSync(file)) return { file, bom: "" };
  const text = readText(file);
  const fault = faultIn(text, agent);
  if (!fault) return { file, text, bom: readFileSync(file, "utf8").startsWith(BOM) ? BOM : "" };

  const lines = text.slice(0, fault.offset).split(/\r\n|\n|\r/);
  const [line, column] = [lines.length, (lines.at(-1)?.length ?? 0) + 1];
  const message = `${fault.cause} The file was left as it is.`;
  throw new InputError([{ file, line, column, endLine: line, endColumn: column + 1, severity: "error", message }]);
}

/** In place, so that the file keeps its mode, its owner and its links. */
export function writeHookFile({ file, bom }: HookFile, text: string): void {
  changing(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bom + text);
  });
}

export function changing(path: string, change: () => void): void {
  try {
    change();
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new InputError(`${shortPath(path)} cannot be changed: ${cause}.`);
  }
}

function faultIn(text: string, agent: Agent): { offset: number; cause: string } | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const words = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    return { offset: errors[0].offset, cause: `This is not JSON: ${words.toLowerCase()}.` };
  }

  const hooks = childOf(root, "hooks");
  const expected: [Node | undefined, "object" | "array", string][] = [
    [root, "object", "The settings have to be an object."],
    [hooks, "object", '"hooks" has to be an object, with a list for each event.'],
  ];
  for (const event of eventsOf(agent)) {
    const list = childOf(hooks, event);
    expected.push([list, "array", `"${event}" has to be a list.`]);
    for (const item of list?.children ?? []) {
      expected.push([item, "object", `Each item of "${event}" has to be an object.`]);
      if (FORMATS[agent].isNested)
        expected.push([childOf(item, "hooks"), "array", `A group's "hooks" has to be a list.`]);
    }
  }
  const [node, , cause = ""] = expected.find(([found, type]) => found && found.type !== type) ?? [];
  return node && { offset: node.offset, cause };
}
