// Adds to a file that a person wrote, in that person's layout, and leaves the rest of it as it is.
import { isDeepStrictEqual } from "node:util";
import { type ParsedNode, type YAMLMap, type YAMLSeq, isCollection, isMap, isPair, isScalar } from "yaml";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { parseYamlDocument } from "../util/parse-yaml.js";
import { InputError } from "./problem.js";
import { YamlFile } from "./yaml-file.js";
import { flowEntries, scalarText } from "./yaml-text.js";

/** `text` takes the place of `length` UTF-16 code units from `offset` on. */
export interface TextEdit {
  offset: number;
  length: number;
  text: string;
}

type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

export function applyEdit(text: string, edit: TextEdit): string {
  return text.slice(0, edit.offset) + edit.text + text.slice(edit.offset + edit.length);
}

/**
 * Puts `entries`, an unindented YAML block or list, last under a top-level key, or under the last key of a path. Throws
 * an InputError if the text is not YAML, already has one of the names, or would mean anything else afterwards. `file`
 * names it in that error.
 */
export function addEntries(
  text: string,
  under: string | readonly string[],
  entries: string,
  file = "gatehouse.yaml",
): TextEdit {
  const above = [under].flat();
  const key = above.pop() ?? "";
  const mark = text.startsWith("\uFEFF") ? 1 : 0;
  const body = text.slice(mark);
  const yaml = new YamlFile(file, body);
  const refusal = (message: string, ...below: string[]): InputError =>
    new InputError([yaml.problem([...above, key, ...below], message, { part: "key" })]);

  const before = yaml.value ?? {};
  if (!isJsonObject(before)) throw refusal("The file has to be a block of keys and values.");
  const parent = above.reduce<Json | undefined>(
    (block, step) => (isJsonObject(block) ? own(block, step) : undefined),
    before,
  );
  if (!isJsonObject(parent)) throw refusal(`This file has no block "${above.join(".")}".`);
  const added = new YamlFile(file, entries).value as JsonObject | Json[];
  const present = own(parent, key) ?? (Array.isArray(added) ? [] : {});
  let wanted: Json;
  if (Array.isArray(added) && Array.isArray(present)) wanted = [...present, ...added];
  else if (isJsonObject(added) && isJsonObject(present)) {
    const taken = Object.keys(added).find((name) => Object.hasOwn(present, name));
    if (taken !== undefined) throw refusal(`"${key}" already has "${taken}".`, taken);
    wanted = { ...present, ...added };
  } else throw refusal(`"${key}" has to be ${Array.isArray(added) ? "a list" : "a block of keys and values"}.`);

  const edit = editFor(body, above, key, entries, added);
  const after = edit && parseYamlDocument(applyEdit(body, edit), { merge: true, uniqueKeys: false });
  // Through an anchor, one edit can change a second place.
  if (
    !after ||
    after.errors.length > 0 ||
    !isDeepStrictEqual(after.toJS({ maxAliasCount: -1 }), withValue(before, [...above, key], wanted))
  )
    throw refusal(`Adding to "${key}" would change other values too. Write it out without an anchor or alias.`);
  return { ...edit, offset: edit.offset + mark };
}

function withValue(block: Json | undefined, [key, ...below]: readonly string[], value: Json): Json {
  if (key === undefined || !isJsonObject(block)) return value;
  return { ...block, [key]: withValue(own(block, key), below, value) };
}

/** Undefined if the block that holds the key is not written out at its place. */
function editFor(text: string, above: string[], key: string, entries: string, added: Json): TextEdit | undefined {
  const document = parseYamlDocument(text, { uniqueKeys: false });
  const { contents, range } = document;
  const holder = above.length > 0 ? (document.getIn(above, true) as ParsedNode | undefined) : contents;
  const root = isMap(holder) ? holder : undefined;
  if (!root && above.length > 0) return undefined;
  const pair = root?.items.find((item) => isScalar(item.key) && item.key.value === key);
  const value = pair?.value;
  const margin = root ? marginAt(text, root.range[0]) : 0;
  const step = isMap(contents) ? indentStep(text, contents) : 2;
  const lines = parseYamlDocument(entries)
    .toString({ indent: step, lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true })
    .replace(/\n$/, "")
    .split("\n");

  // Inside a binding, a list holds only names, and stays on its line.
  const isShortList = above.length > 0 && Array.isArray(added);
  if (isCollection(value) && !value.flow)
    return linesAfter(text, endOf(value), indented(lines, marginAt(text, value.range[0])));
  if (isCollection(value) && (root?.flow || isShortList || !/^.\s*.$/.test(text.slice(value.range[0], value.range[1]))))
    return intoFlow(text, value, flowEntries(added));
  if (root?.flow) {
    const whole = flowEntries({ [key]: added });
    if (!pair) return intoFlow(text, root, whole);
    const offset = pair.key.range[0];
    return { offset, length: (value ?? pair.key).range[1] - offset, text: whole.join("") };
  }
  if (pair) {
    const nested = indented(lines, margin + step);
    return isWritten(value) ? inPlaceOf(text, value, nested) : linesAfter(text, pair.key.range[1], nested);
  }

  const section = indented([`${scalarText(key)}:`, ...indented(lines, step)], margin);
  if (root && above.length > 0) return linesAfter(text, endOf(root), section);
  const hasEndMarker = /^\.\.\.(?:\s|$)/m.test(text.slice(root ? endOf(root) : 0));
  return linesAfter(text, hasEndMarker ? (root ? endOf(root) : range[1]) : text.length, section);
}

/** Whole lines, from the first start of a line at or after `offset`. */
function linesAfter(text: string, offset: number, lines: string[]): TextEdit {
  const start = columnOf(text, offset) === 0 ? offset : text.indexOf("\n", offset) + 1 || undefined;
  const eol = lineBreakOf(text);
  return start === undefined
    ? { offset: text.length, length: 0, text: eol + lines.join(eol) }
    : { offset: start, length: 0, text: lines.join(eol) + eol };
}

/** Takes out a `null`, `{}` or `[]`, and keeps the comment beside it. */
function inPlaceOf(text: string, { range: [start, end] }: ParsedNode, lines: string[]): TextEdit {
  const below = linesAfter(text, end, lines);
  const offset = text.slice(0, start).replace(/(?<=\S) +$/, "").length;
  return { offset, length: below.offset - offset, text: text.slice(end, below.offset) + below.text };
}

function intoFlow(text: string, { items, range }: Collection, entries: string[]): TextEdit {
  const last = items.at(-1);
  if (!last) return { offset: range[0] + 1, length: 0, text: entries.join(", ") };
  const [start] = (isPair(last) ? last.key : last).range;
  const [, end] = (isPair(last) ? (last.value ?? last.key) : last).range;
  const lead = text.slice(start - columnOf(text, start), start);
  const gap = lead.trim() === "" ? lineBreakOf(text) + lead : " ";
  return { offset: end, length: 0, text: entries.map((entry) => `,${gap}${entry}`).join("") };
}

/** A block's own range can run on over the comments that head the next key. */
export function endOf(node: ParsedNode): number {
  const last = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
  if (!last) return node.range[1];
  return endOf(isPair(last) ? (isWritten(last.value) ? last.value : last.key) : last);
}

function isWritten(node: ParsedNode | null | undefined): node is ParsedNode {
  return node !== null && node !== undefined && node.range[0] < node.range[1];
}

function indentStep(text: string, root: YAMLMap.Parsed): number {
  const steps = root.items.map(({ key, value }) =>
    isCollection(value) && !value.flow ? marginAt(text, value.range[0]) - marginAt(text, key.range[0]) : 0,
  );
  return steps.find((step) => step > 0) ?? 2;
}

function indented(lines: string[], width: number): string[] {
  return lines.map((line) => line && " ".repeat(width) + line);
}

function marginAt(text: string, offset: number): number {
  return text.slice(offset - columnOf(text, offset)).search(/[^ ]/);
}

function columnOf(text: string, offset: number): number {
  return offset === 0 ? 0 : offset - text.lastIndexOf("\n", offset - 1) - 1;
}

export function lineBreakOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}
