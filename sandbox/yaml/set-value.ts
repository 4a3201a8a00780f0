// Changes one value in a file that a person wrote, and keeps its layout and every comment.
import { isDeepStrictEqual } from "node:util";
import { type ParsedNode, type YAMLMap, isCollection, isMap, isNode, isScalar, stringify, visit } from "yaml";
import { type Json, isJsonObject, own } from "../util/json.js";
import { parseYamlDocument } from "../util/parse-yaml.js";
import { type TextEdit, addEntries, applyEdit, endOf, lineBreakOf } from "./add-entries.js";
import { InputError } from "./problem.js";
import { type Path, YamlFile } from "./yaml-file.js";
import { flowEntries, flowText } from "./yaml-text.js";

/** Undefined removes the key. Throws an InputError if the text would then mean anything else as well. */
export function setValue(whole: string, path: Path, value: Json | undefined, file: string): string {
  const mark = whole.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = whole.slice(mark.length);
  const yaml = new YamlFile(file, text);
  const before = (yaml.value ?? {}) as Json;
  const edit = editFor(text, before, path, value, file);
  const changed = edit && applyEdit(text, edit);
  const after = changed === undefined ? undefined : parseYamlDocument(changed, { merge: true, uniqueKeys: false });
  if (
    !after ||
    after.errors.length > 0 ||
    !isDeepStrictEqual(after.toJS({ maxAliasCount: -1 }), withValueAt(before, path, value))
  )
    throw new InputError([
      yaml.problem(path, "This would change other values too. Write it out without an anchor or alias."),
    ]);
  return mark + changed;
}

/** The one edit that turns a text into another. */
export function editBetween(before: string, after: string): TextEdit {
  let [start, fromEnd] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (fromEnd < shorter - start && before.at(-1 - fromEnd) === after.at(-1 - fromEnd)) fromEnd++;
  // Whole lines, so that no edit ends inside a character or a line break.
  start = before.slice(0, start).lastIndexOf("\n") + 1;
  const tail = before.slice(before.length - fromEnd);
  fromEnd = tail.includes("\n") ? tail.length - tail.indexOf("\n") - 1 : 0;
  return { offset: start, length: before.length - fromEnd - start, text: after.slice(start, after.length - fromEnd) };
}

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  return path.reduce<Json | undefined>(
    (value, step) =>
      Array.isArray(value) ? value[Number(step)] : isJsonObject(value) ? own(value, String(step)) : undefined,
    root,
  );
}

export function withValueAt(root: Json | undefined, [step, ...below]: Path, value: Json | undefined): Json | undefined {
  if (step === undefined) return value;
  const member = withValueAt(valueAt(root, [step]), below, value);
  if (typeof step === "number") return (Array.isArray(root) ? root : []).toSpliced(step, 1, member ?? null);
  const entries = Object.entries({ ...(isJsonObject(root) && root), [step]: member });
  return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined)) as Json;
}

function editFor(text: string, before: Json, path: Path, value: Json | undefined, file: string): TextEdit | undefined {
  const document = parseYamlDocument(text, { uniqueKeys: false });
  const nodeAt = (steps: Path) =>
    (steps.length > 0 ? document.getIn(steps, true) : document.contents) as ParsedNode | undefined;
  const old = valueAt(before, path);
  const [parent, key] = [nodeAt(path.slice(0, -1)), path.at(-1)!];
  if (value === undefined) return isMap(parent) ? removal(text, parent, String(key)) : undefined;

  const isByKeys = path.every((step) => typeof step === "string");
  const adding = (under: Path, entries: Json): TextEdit =>
    addEntries(text, under.map(String), blockText(entries), file);
  if (
    Array.isArray(old) &&
    Array.isArray(value) &&
    isByKeys &&
    value.length > old.length &&
    isDeepStrictEqual(old, value.slice(0, old.length))
  )
    return adding(path, value.slice(old.length));
  if (old !== undefined && old !== null) return replacement(text, nodeAt(path), value);
  if (!isByKeys) return isMap(parent) ? insertion(text, parent, flowEntries({ [key]: value })[0]!) : undefined;

  const missing = path.findIndex((_, index) => (valueAt(before, path.slice(0, index + 1)) ?? undefined) === undefined);
  const added = withValueAt(undefined, path.slice(missing + 1), value)!;
  return typeof added === "object" && (missing === 0 || Array.isArray(added) || missing < path.length - 1)
    ? adding(path.slice(0, missing + 1), added)
    : adding(path.slice(0, missing), { [path[missing]!]: added });
}

/** A list of plain values stays on its line, as people write it. */
function blockText(value: Json): string {
  const document = parseYamlDocument(stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 }));
  visit(document, {
    Seq(key, list) {
      if (key !== null && list.items.every(isScalar)) list.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}

function replacement(text: string, node: ParsedNode | undefined, value: Json): TextEdit | undefined {
  if (!isNode(node)) return undefined;
  const start = node.range[0];
  const old = text.slice(start, endOf(node)).trimEnd();
  const lead = text.slice(text.lastIndexOf("\n", start - 1) + 1, start);
  const margin = " ".repeat(lead.search(/\S|$/));
  // A list may stand at its key's own margin, where a value in brackets may not.
  const indent = lead.trim() === "" && isCollection(node) && !node.flow ? "  " : "";
  const kept = commentsIn(old, node).map((comment) => lineBreakOf(text) + margin + comment);
  return { offset: start, length: old.length, text: indent + flowText(value) + kept.join("") };
}

function commentsIn(written: string, node: ParsedNode): string[] {
  if (!isCollection(node)) return [];
  const withoutStrings = written.replace(/"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#.*)/g, (_, comment = "") => comment);
  return withoutStrings.match(/(?<!\S)#.*/g) ?? [];
}

/** Before the block's last entry, where there is surely a margin to copy. */
function insertion(text: string, block: YAMLMap.Parsed, entry: string): TextEdit | undefined {
  const offset = block.items.at(-1)?.key.range[0];
  if (offset === undefined) return undefined;
  const margin = " ".repeat(offset - text.lastIndexOf("\n", offset - 1) - 1);
  return { offset, length: 0, text: block.flow ? `${entry}, ` : entry + lineBreakOf(text) + margin };
}

function removal(text: string, block: YAMLMap.Parsed, key: string): TextEdit | undefined {
  const pair = block.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
  if (!pair?.value) return undefined;
  if (block.items.length === 1) return replacement(text, block, {});
  const start = pair.key.range[0];
  const old = text.slice(start, endOf(pair.value)).trimEnd();
  const rest = text.slice(start + old.length);
  if (block.flow) return { offset: start, length: old.length + (/^\s*, */.exec(rest)?.[0].length ?? 0), text: "" };

  const lineStart = text.lastIndexOf("\n", start - 1) + 1;
  const [ending = "", comment] = /^[ \t]*(#.*)?(?:\r?\n|$)/.exec(rest) ?? [];
  const kept = [...commentsIn(old, pair.value), ...(comment ? [comment] : [])];
  const lines = kept.map((line) => text.slice(lineStart, start) + line + lineBreakOf(text));
  return { offset: lineStart, length: start - lineStart + old.length + ending.length, text: lines.join("") };
}
