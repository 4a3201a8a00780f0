// Holds each keyword of one schema to the form that draft 2020-12 gives it.
import { jcs } from "../../intent/canonical.js";
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import { isJavaScriptPattern, readsAsciiOnly, serverPatternOf } from "../schema-pattern.js";
import type { Findings } from "./findings.js";
import { HOLDS_LIST, HOLDS_NAMED, HOLDS_ONE } from "./subschemas.js";

type Test = (value: Json) => boolean;

const isText: Test = (value) => typeof value === "string";
const isFlag: Test = (value) => typeof value === "boolean";
const isNumber: Test = (value) => typeof value === "number";
const isCount: Test = (value) => Number.isInteger(value) && (value as number) >= 0;
const isSchema: Test = (value) => isFlag(value) || isJsonObject(value);
const isFilledList: Test = (value) => Array.isArray(value) && value.length > 0;
const isNames: Test = (value) => Array.isArray(value) && value.every(isText);
const each = (keywords: Iterable<string>, test: Test) => Array.from(keywords, (keyword) => [keyword, test] as const);

const TYPES: readonly Json[] = ["string", "number", "integer", "boolean", "array", "object", "null"];

const ANNOTATIONS = new Map([
  ...each(["title", "description", "$comment", "$schema", "format", "contentEncoding", "contentMediaType"], isText),
  ...each(["deprecated", "readOnly", "writeOnly"], isFlag),
  ...each(["examples"], Array.isArray),
  ...each(["$vocabulary"], (value) => isJsonObject(value) && Object.values(value).every(isFlag)),
]);

const CONSTRAINTS = new Map([
  ...each(HOLDS_ONE, isSchema),
  ...each([...HOLDS_LIST, "enum"], isFilledList),
  ...each(HOLDS_NAMED, isJsonObject),
  ...each(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], isNumber),
  ...each(
    ["Length", "Items", "Properties", "Contains"].flatMap((what) => [`min${what}`, `max${what}`]),
    isCount,
  ),
  ...each(["multipleOf"], (value) => typeof value === "number" && value > 0),
  ...each(["uniqueItems"], isFlag),
  ...each(["pattern"], isText),
  ...each(["required"], isNames),
  ...each(["dependentRequired"], (value) => isJsonObject(value) && Object.values(value).every(isNames)),
  ...each(["type"], (value) => isFilledList([value].flat()) && [value].flat().every((name) => TYPES.includes(name))),
]);

/** Keywords of Ajv's own, which clients would act on. */
const AJV_ONLY = /^(?:\$async|format(?:Exclusive)?M(?:in|ax)imum)$/;

export function isConstraint(keyword: string): boolean {
  return keyword === "const" || CONSTRAINTS.has(keyword);
}

export function mendKeywords(schema: JsonObject, findings: Findings): void {
  mendType(schema, findings);
  for (const [keyword, value] of Object.entries(schema)) {
    const fits = CONSTRAINTS.get(keyword) ?? ANNOTATIONS.get(keyword);
    if (fits?.(value) === false) {
      findings.refused();
      delete schema[keyword];
      // Go writes null for what is not set, and PHP writes an empty map as a list.
      const isEmptyMap = isEmptyList(value) && (HOLDS_NAMED.has(keyword) || HOLDS_ONE.has(keyword));
      if (isEmptyMap || (value === null && keyword === "properties")) schema[keyword] = {};
      else if (value !== null && CONSTRAINTS.has(keyword)) findings.ignore(schema, keyword);
    } else if (HOLDS_LIST.has(keyword) || HOLDS_NAMED.has(keyword)) mendMembers(schema, keyword, findings);
    else if (AJV_ONLY.test(keyword)) {
      findings.refused("client");
      delete schema[keyword];
    } else if (!fits && findings.reader === "gate" && !["$ref", "const", "default", "nullable"].includes(keyword))
      // Ajv looks for ids even inside keywords that it does not know.
      delete schema[keyword];
  }
  for (const keyword of ["type", "enum", "required"]) dropRepeats(schema, keyword, findings);
  const { dependentRequired, format } = schema;
  if (isJsonObject(dependentRequired))
    for (const name of Object.keys(dependentRequired)) dropRepeats(dependentRequired, name, findings);
  if (findings.reader !== "model") mendPatterns(schema, findings);
  if (findings.reader !== "gate") return;
  if (format !== undefined) findings.lenient.push(schema);
  declareRequired(schema);
}

function mendType(schema: JsonObject, findings: Findings): void {
  const { type } = schema;
  if (type === undefined || type === null || CONSTRAINTS.get("type")!(type)) return;
  findings.refused();
  const names = [type].flat().map((name) => (typeof name === "string" ? name.toLowerCase() : (name ?? "null")));
  if (names.includes("any")) delete schema["type"];
  else schema["type"] = Array.isArray(type) ? names : names[0]!;
}

function mendMembers(schema: JsonObject, keyword: string, findings: Findings): void {
  const members = schema[keyword] as JsonObject;
  for (const [key, member] of Object.entries(members)) {
    if (isSchema(member)) continue;
    members[key] = {};
    if (isEmptyList(member)) findings.refused();
    else findings.ignore(schema, keyword);
  }
}

function dropRepeats(holder: JsonObject, key: string, findings: Findings): void {
  const list = holder[key];
  if (!Array.isArray(list)) return;
  const distinct = new Map(list.map((item) => [typeof item === "object" ? jcs(item) : JSON.stringify(item), item]));
  if (distinct.size === list.length) return;
  findings.refused();
  holder[key] = [...distinct.values()];
}

function mendPatterns(schema: JsonObject, findings: Findings): void {
  const isRead = (source: string): boolean => {
    if (findings.reader === "client") return isJavaScriptPattern(source);
    if (readsAsciiOnly(source)) findings.lenient.push(schema);
    return serverPatternOf(source) !== undefined;
  };
  const { pattern, patternProperties } = schema;
  if (typeof pattern === "string" && !isRead(pattern)) findings.drop(schema, "pattern");
  if (!isJsonObject(patternProperties)) return;
  for (const source of Object.keys(patternProperties).filter((key) => !isRead(key))) {
    findings.ignore(schema, "patternProperties");
    delete patternProperties[source];
    schema["additionalProperties"] = true;
  }
}

/** A schema that demands a property means to take it, even if it forbids all that it does not describe. */
function declareRequired(schema: JsonObject): void {
  const { required, properties, additionalProperties } = schema;
  if (additionalProperties !== false || !Array.isArray(required)) return;
  const declared = [properties].find(isJsonObject) ?? {};
  const missing = (required as string[]).filter((name) => !Object.hasOwn(declared, name));
  schema["properties"] = { ...declared, ...Object.fromEntries(missing.map((name) => [name, {}])) };
}

function isEmptyList(value: Json): boolean {
  return Array.isArray(value) && value.length === 0;
}
