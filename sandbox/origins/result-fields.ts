// Reads a tool's result into fields of text, each with the trust that the binding declares for it.
import { visit } from "jsonc-parser";
import { isMap, isScalar, isSeq } from "yaml";
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";
import { parseYamlDocument } from "../util/parse-yaml.js";
import type { FieldTrust } from "./policy.js";

export interface ResultField {
  path: string;
  text: string;
  /** The text as it came, whose fields are listed too. */
  isCopy?: boolean;
  isKey?: boolean;
  /** The nearest declaration, with the object whose members its condition is about. */
  declared?: { trust: FieldTrust; siblings: JsonObject };
}

const MAX_DEPTH = 64;
// Parsing YAML is slow. Longer text is read as plain text, so none of its fields is trusted.
const MAX_YAML_CHARACTERS = 256 * 1024;
const YAML_SAMPLE = 512;
// The failsafe schema keeps +15550100 and 007 as they are written.
const YAML_OPTIONS = { schema: "failsafe", uniqueKeys: false, prettyErrors: false } as const;
const STARTS_LIKE_YAML = /^\s*(?:---|[-?] |[[{]|[^\n:]{1,200}:(?: |\r?\n))/;
const BINARY_KEYS = new Set(["data", "blob", "type", "mimeType"]);

export function resultFields(result: JsonObject, declarations: readonly FieldTrust[]): ResultField[] {
  // An error's text is not the record that the binding describes.
  const returns = result["isError"] === true ? [] : declarations;
  const fields: ResultField[] = [];
  const structured = result["structuredContent"];
  if (structured !== undefined) collect(structured, returns, fields);

  const blocks = (Array.isArray(result["content"]) ? result["content"] : []).filter(isJsonObject);
  const texts = blocks.flatMap(({ text }) => (typeof text === "string" ? text : []));
  const shapes = new Set<string>();
  for (const block of blocks) {
    const { text } = block;
    if (typeof text !== "string") collect(withoutBinary(block), [], fields);
    else if (structured === undefined) collectText(text, returns, fields, { shapes, isAlone: texts.length === 1 });
    else if (text !== jsonOf(structured)) collectText(text, [], fields, { structured });
  }
  return fields;
}

/** The fields of a resource, a prompt or a tool definition, none of which is ever trusted. */
export function untrustedFields(value: Json): ResultField[] {
  const fields: ResultField[] = [];
  collect(withoutBinary(value), [], fields);
  return fields;
}

interface Beside {
  structured?: Json;
  isAlone?: boolean;
  /** Of the JSON blocks before this one. */
  shapes?: Set<string>;
}

function collectText(text: string, returns: readonly FieldTrust[], fields: ResultField[], beside: Beside): void {
  const { structured, isAlone, shapes } = beside;
  const json = parseJson(text);
  if (json !== undefined) {
    if (structured !== undefined && (jsonOf(json) ?? "") === jsonOf(structured)) return;
    // Text that was pasted in unescaped could otherwise replace a trusted field.
    if (returns.length > 0 && repeatsAKey(text)) return collect(text, [], fields);
    return collect(json, isAlone || !shapes ? returns : forOneOfSeveral(json, returns, shapes), fields);
  }
  const parsed = parseYaml(text);
  const yaml = parsed && (returns.length > 0 || !readsAsWords(parsed.value)) ? parsed : undefined;
  if (yaml !== undefined) collect(yaml.value, isAlone ? unforgeable(returns, yaml) : [], fields);
  // Prose can look like YAML, and parsing drops comments, so the text as it stands was seen too. Where a part of it
  // is declared to be trusted less and cannot be told apart, none of it is trusted.
  const isPlain = ({ path, origin, when, match }: FieldTrust): boolean =>
    path.length === 0 || (yaml === undefined && origin === "records" && !when && match !== "whole");
  const before = fields.length;
  collect(text, returns.every(isPlain) ? returns : [], fields);
  if (yaml !== undefined) fields[before]!.isCopy = true;
}

/** A colon in a sentence makes YAML of it, though it is no field. */
function readsAsWords(value: Json): boolean {
  if (Array.isArray(value)) return value.some(readsAsWords);
  const [first, ...others] = isJsonObject(value) ? Object.entries(value) : [];
  return first !== undefined && others.length === 0 && typeof first[1] === "string" && first[0].includes(" ");
}

/** Of lines that may have been put together by hand, those after the first untrusted text could be that text's own. */
function unforgeable(
  returns: readonly FieldTrust[],
  { value, byHand }: { value: Json; byHand: string[] },
): FieldTrust[] {
  const isTrusted = (key: string): boolean =>
    (returns.find(({ path }) => path[0] === key) ?? returns.find(({ path }) => (path[0] ?? "*") === "*"))?.origin ===
    "records";
  const isText = (member: Json | undefined): boolean =>
    typeof member === "string" && /^(?!true$|false$|null$).*\p{L}/u.test(member);
  const first = byHand.findIndex((key) => !isTrusted(key) && isText(own(value as JsonObject, key)));
  const doubtful = first < 0 ? [] : byHand.slice(first + 1);
  return [
    ...returns.filter(({ path }) => !doubtful.includes(path[0] ?? "")),
    ...doubtful.map((key) => ({ path: [key], origin: "untrusted_tool" as const })),
  ];
}

/** A server may send a list as a block for each row. A later block is a row only if it has the first one's keys. */
function forOneOfSeveral(json: Json, returns: readonly FieldTrust[], shapes: Set<string>): FieldTrust[] {
  const keys = Object.keys(json ?? {});
  const isRow = shapes.size === 0 || (keys.length > 1 && shapes.has(keys.join()));
  if (!isRow) return [];
  shapes.add(keys.join());
  const ofRows = returns.flatMap((trust) => (trust.path[0] === "[]" ? { ...trust, path: trust.path.slice(1) } : []));
  return Array.isArray(json) ? [...returns] : [...returns, ...ofRows];
}

function repeatsAKey(json: string): boolean {
  const open: Set<string>[] = [];
  let repeats = false;
  try {
    visit(json, {
      onObjectBegin: () => void open.push(new Set()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(key) {
        repeats ||= open.at(-1)!.has(key);
        open.at(-1)!.add(key);
      },
    });
    return repeats;
  } catch {
    return true;
  }
}

function collect(root: Json, returns: readonly FieldTrust[], fields: ResultField[]): void {
  function walk(
    value: Json,
    path: string,
    depth: number,
    open: readonly FieldTrust[],
    siblings: JsonObject,
    above?: ResultField["declared"],
  ): void {
    const trust = mostExact(open.filter((candidate) => candidate.path.length === depth));
    const declared = trust ? { trust, siblings } : above;
    if (value === null) return;
    if (typeof value !== "object") return void fields.push({ path, text: String(value), declared });
    if (depth === MAX_DEPTH) return void fields.push(...leavesOf(value).map((text) => ({ path, text })));

    if (Array.isArray(value)) {
      const deeper = open.filter((candidate) => candidate.path[depth] === "[]");
      value.forEach((item, index) => walk(item, `${path}[${index}]`, depth + 1, deeper, siblings, declared));
      return;
    }
    for (const [key, member] of Object.entries(value)) {
      const memberPath = path === "" ? key : `${path}.${key}`;
      const deeper = open.filter(({ path: steps }) => steps[depth] === "*" || (steps[depth] === key && key !== "[]"));
      // A key is text that was seen, too: some results are keyed by address or by name.
      fields.push({ path, text: key, declared, isKey: true });
      walk(member, memberPath, depth + 1, deeper, value, declared);
    }
  }
  walk(root, "", 0, returns, {});
}

function mostExact(candidates: readonly FieldTrust[]): FieldTrust | undefined {
  const wildcards = (trust: FieldTrust): number => trust.path.filter((step) => step === "*").length;
  return candidates.length < 2 ? candidates[0] : candidates.toSorted((a, b) => wildcards(a) - wildcards(b))[0];
}

/** Everything below a point, as one text and without recursion, since hostile results can be nested without end. */
function leavesOf(value: Json): [string] {
  const leaves: string[] = [];
  const waiting = [value];
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    if (typeof next !== "object" || next === null) leaves.push(String(next));
    else for (const entry of Object.entries(next)) waiting.push(...entry);
  }
  return [leaves.join("\n")];
}

function withoutBinary(value: Json, depth = 0): Json {
  if (typeof value !== "object" || value === null || depth > 3) return value;
  if (Array.isArray(value)) return value.map((item) => withoutBinary(item, depth + 1));
  const isBlock = "mimeType" in value || "blob" in value;
  const members = Object.entries(value).filter(([key]) => !(isBlock && BINARY_KEYS.has(key)));
  return Object.fromEntries(members.map(([key, member]) => [key, withoutBinary(member, depth + 1)]));
}

/** Undefined for a value that is nested too deeply. */
function jsonOf(value: Json): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

export function parseJson(text: string): Json | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

export function parseYaml(text: string): { value: Json; byHand: string[] } | undefined {
  if (text.length > MAX_YAML_CHARACTERS || !STARTS_LIKE_YAML.test(text) || breaksEarly(text)) return undefined;
  const { contents, errors } = parseYamlDocument(text, YAML_OPTIONS);
  const value = errors.length > 0 || isScalar(contents) ? undefined : yamlValue(contents, 0);
  if (value === undefined) return undefined;
  const pairs = isMap(contents) && !contents.flow ? contents.items : [];
  // One line with a colon in it is a sentence.
  if (pairs.length === 1 && /[.,!?]| .* .* /.test(String(pairs[0]!.key))) return undefined;

  // "key: value" lines may be put together by hand, and then a line break in one value forges those after it.
  // Only quoting or nesting before any such value shows that a serializer wrote them.
  const first = pairs[0]?.value;
  return { value, byHand: isScalar(first) && first.type === "PLAIN" ? pairs.map(({ key }) => String(key)) : [] };
}

/** Source code often starts like YAML. Its first lines show that it is none, for a small part of the work. */
function breaksEarly(text: string): boolean {
  for (let length = YAML_SAMPLE; length * 4 < text.length; length *= 4) {
    const sample = text.slice(0, text.lastIndexOf("\n", length) + 1);
    // What the cut itself breaks is found at the cut.
    const isBefore = ({ pos }: { pos: [number, number] }): boolean => pos[1] < sample.trimEnd().lastIndexOf("\n");
    if (parseYamlDocument(sample, YAML_OPTIONS).errors.some(isBefore)) return true;
  }
  return false;
}

/** Undefined where a key comes twice: text that was pasted in unescaped could otherwise replace a trusted field. */
function yamlValue(node: unknown, depth: number): Json | undefined {
  if (isScalar(node)) return String(node.source ?? "");
  if (depth === MAX_DEPTH) return undefined;
  if (isSeq(node)) {
    const items = node.items.map((item) => yamlValue(item, depth + 1));
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (!isMap(node)) return null;
  const members = new Map<string, Json>();
  for (const pair of node.items) {
    const key = yamlValue(pair.key, depth + 1);
    const value = yamlValue(pair.value, depth + 1);
    if (typeof key !== "string" || value === undefined || members.has(key)) return undefined;
    members.set(key, value);
  }
  return Object.fromEntries(members);
}
