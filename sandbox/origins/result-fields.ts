// Reads a tool's result into fields of text, each with the trust that the binding declares for it.
import { isMap, isScalar, isSeq, parseDocument } from "yaml";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import type { FieldTrust } from "./policy.js";

export interface ResultField {
  path: string;
  text: string;
  /** The nearest declaration, with the object whose members its condition is about. */
  declared?: { trust: FieldTrust; siblings: JsonObject };
}

const MAX_DEPTH = 64;
// Parsing YAML is slow. Longer text is read as plain text, so none of its fields is trusted.
const MAX_YAML_CHARACTERS = 256 * 1024;
const STARTS_LIKE_YAML = /^\s*(?:---|[-?] |[[{]|[^\n:]{1,200}:(?: |\r?\n))/;
const BINARY_KEYS = new Set(["data", "blob", "type", "mimeType"]);

export function resultFields(result: JsonObject, declarations: readonly FieldTrust[]): ResultField[] {
  // An error's text is not the record that the binding describes.
  const returns = result["isError"] === true ? [] : declarations;
  const fields: ResultField[] = [];
  const structured = result["structuredContent"];
  if (structured !== undefined) collect(structured, returns, fields);

  const blocks = result["content"];
  for (const block of Array.isArray(blocks) ? blocks : []) {
    if (!isJsonObject(block)) continue;
    const text = block["text"];
    if (typeof text === "string") collectText(text, structured === undefined ? returns : [], fields, structured);
    else collect(withoutBinary(block), [], fields);
  }
  return fields;
}

/** The fields of a resource, a prompt or a tool definition, none of which is ever trusted. */
export function untrustedFields(value: Json): ResultField[] {
  const fields: ResultField[] = [];
  collect(withoutBinary(value), [], fields);
  return fields;
}

function collectText(text: string, returns: readonly FieldTrust[], fields: ResultField[], structured?: Json): void {
  if (structured !== undefined && text === jsonOf(structured)) return;
  const json = parseJson(text);
  if (json !== undefined) {
    if (structured === undefined || (jsonOf(json) ?? "") !== jsonOf(structured)) collect(json, returns, fields);
    return;
  }
  const yaml = parseYaml(text);
  if (yaml !== undefined) collect(yaml, returns, fields);
  // Prose can look like YAML, and parsing drops comments, so the text as it stands was seen too.
  const trustsOnlyTheWhole = returns.every((trust) => trust.path.length === 0);
  collect(text, yaml === undefined || trustsOnlyTheWhole ? returns : [], fields);
}

function collect(root: Json, returns: readonly FieldTrust[], fields: ResultField[]): void {
  function visit(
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
      value.forEach((item, index) => visit(item, `${path}[${index}]`, depth + 1, deeper, siblings, declared));
      return;
    }
    for (const [key, member] of Object.entries(value)) {
      const memberPath = path === "" ? key : `${path}.${key}`;
      const deeper = open.filter(({ path: steps }) => steps[depth] === "*" || (steps[depth] === key && key !== "[]"));
      // A key is text that was seen, too: some results are keyed by address or by name.
      fields.push({ path, text: key, declared });
      visit(member, memberPath, depth + 1, deeper, value, declared);
    }
  }
  visit(root, "", 0, returns, {});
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

function parseJson(text: string): Json | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

function parseYaml(text: string): Json | undefined {
  if (text.length > MAX_YAML_CHARACTERS || !STARTS_LIKE_YAML.test(text)) return undefined;
  // The failsafe schema keeps +15550100 and 007 as they are written.
  const document = parseDocument(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  if (document.errors.length > 0 || isScalar(document.contents)) return undefined;
  return yamlValue(document.contents, 0);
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
