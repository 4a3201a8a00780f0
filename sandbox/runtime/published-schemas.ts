// A tool's schemas in a form that every common client takes. One that they take already stays the same object.
import type { Findings } from "../config/repair/findings.js";
import { repairSchema } from "../config/repair/repair.js";
import { asObject, pointersIn } from "../config/repair/subschemas.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";

/** The models' APIs refuse these at the root. Calls are still checked against them. */
const NOT_AT_ROOT = ["allOf", "anyOf", "oneOf", "not", "enum", "const"];

const inputs = new WeakMap<JsonObject, JsonObject>();
const outputs = new WeakMap<JsonObject, ReturnType<typeof repairSchema>>();

export function publishedInputSchema(written: JsonObject): JsonObject {
  if (!inputs.has(written)) {
    const { schema, isRefused } = repairSchema(written, "model", (root, schemas, findings) => {
      for (const inner of schemas) giveItems(inner, findings);
      mergeAlternatives(root, findings);
      spellOutProperties(root, findings);
    });
    inputs.set(written, isRefused ? schema : written);
  }
  return inputs.get(written)!;
}

/**
 * Undefined for one that does not describe an object. A client keeps these schemas by their ids, and would check one
 * tool's results against another's. So `takenIds` holds those of the tools before this one, and gets this one's.
 */
export function publishedOutputSchema(written: Json | undefined, takenIds: Map<Json, string>): JsonObject | undefined {
  if (!isJsonObject(written) || (written["type"] ?? (written["properties"] && "object")) !== "object") return undefined;
  if (!outputs.has(written))
    outputs.set(
      written,
      repairSchema(written, "client", (root, _, findings) => spellOutProperties(root, findings)),
    );
  const { schema, isRefused } = outputs.get(written)!;
  if (isRefused) return schema;
  const ids = [...pointersIn(written).keys()].flatMap(({ $id }) =>
    typeof $id === "string" ? $id.replace(/#$/, "") : [],
  );
  const text = ids.length > 0 ? JSON.stringify(written) : "";
  if (ids.some((id) => (takenIds.get(id) ?? text) !== text)) return schema;
  for (const id of ids) takenIds.set(id, text);
  return written;
}

/** VS Code refuses a list whose `items` is missing or false. */
function giveItems(schema: JsonObject, findings: Findings): void {
  const { type, items, prefixItems, maxItems } = schema;
  if (items || ![type].flat().includes("array")) return;
  findings.refused();
  const named = Array.isArray(prefixItems) ? prefixItems.length : 0;
  if (items === false) schema["maxItems"] = Math.min(named, typeof maxItems === "number" ? maxItems : named);
  schema["items"] = {};
}

/** The SDK refuses `true` and `false` as the schema of a top-level property. */
function spellOutProperties({ properties }: JsonObject, findings: Findings): void {
  if (!isJsonObject(properties)) return;
  for (const [name, property] of Object.entries(properties)) {
    if (!isJsonObject(property)) findings.refused();
    properties[name] = asObject(property);
  }
}

/** The root gets the properties of all its alternatives, and requires those that each of them does. */
function mergeAlternatives(root: JsonObject, findings: Findings): void {
  if (!NOT_AT_ROOT.some((keyword) => keyword in root)) return;
  findings.refused();
  const forms = new Map<string, Json[]>();
  const requiredBy = new Map<JsonObject, string[]>();
  const visit = (schema: Json): string[] => {
    if (!isJsonObject(schema)) return [];
    if (requiredBy.has(schema)) return requiredBy.get(schema)!;
    for (const [name, form] of Object.entries((schema["properties"] ?? {}) as JsonObject))
      if (form !== false || schema === root) forms.set(name, [...(forms.get(name) ?? []), form]);
    if (schema["additionalProperties"] || schema["patternProperties"]) root["additionalProperties"] ??= true;
    const within = (keyword: string): string[][] => [schema[keyword] ?? []].flat().map(visit);
    const inEach = ([first = [], ...others]: string[][]): string[] =>
      first.filter((name) => others.every((names) => names.includes(name)));
    const required = new Set([
      ...((schema["required"] ?? []) as string[]),
      ...["$ref", "allOf"].flatMap(within).flat(),
      ...["anyOf", "oneOf"].map(within).flatMap(inEach),
    ]);
    return requiredBy.set(schema, [...required]).get(schema)!;
  };
  const required = visit(root);
  for (const keyword of [...NOT_AT_ROOT, "$ref", "discriminator"]) delete root[keyword];
  root["properties"] = Object.fromEntries(Array.from(forms, ([name, all]) => [name, anyOf(all)]));
  if (required.length > 0) root["required"] = required;
}

function anyOf(forms: readonly Json[]): Json {
  const targets: unknown[] = [];
  const textOf = (form: Json): string =>
    JSON.stringify(form, (key, value: unknown) => {
      if (key !== "$ref") return value;
      return targets.includes(value) ? targets.indexOf(value) : targets.push(value) - 1;
    });
  const distinct = [...new Map(forms.map((form) => [textOf(form), form])).values()];
  // A form that says nothing would hide what the others say.
  const telling = distinct.filter((form) => isJsonObject(form) && Object.keys(form).length > 0);
  return telling.length > 1 ? { anyOf: telling } : (telling[0] ?? distinct[0]!);
}
