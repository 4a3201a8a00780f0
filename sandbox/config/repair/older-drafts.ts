// What drafts 3 to 7 and OpenAPI say in other words than draft 2020-12.
import { type JsonObject, isJsonObject } from "../../util/json.js";
import type { Findings } from "./findings.js";
import { addToAllOf } from "./subschemas.js";

const BOUNDS = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" };
/** Beside these, a null in `type` is not enough to let null pass. */
const MAY_REFUSE_NULL = ["$ref", "allOf", "anyOf", "oneOf", "not", "if", "const"];

/** `isOlder`: the root says that it is written in a draft before 2020-12. */
export function translate(schema: JsonObject, isOlder: boolean, findings: Findings): void {
  for (const [exclusive, inclusive] of Object.entries(BOUNDS)) {
    if (typeof schema[exclusive] !== "boolean") continue;
    findings.refused();
    if (schema[exclusive] && schema[inclusive] !== undefined) rename(schema, inclusive, exclusive);
    else delete schema[exclusive];
  }
  if (schema["divisibleBy"] !== undefined) rename(schema, "divisibleBy", "multipleOf");
  if (schema["extends"]) addToAllOf(schema, ...[schema["extends"]].flat());
  delete schema["extends"];
  if (schema["disallow"] && findings.reader === "gate") findings.drop(schema, "disallow");
  translateRequired(schema, findings);
  translateTuple(schema, isOlder, findings);
  translateDependencies(schema, findings);
}

function translateRequired(schema: JsonObject, findings: Findings): void {
  const { properties, required } = schema;
  if (typeof required === "boolean") {
    findings.refused();
    delete schema["required"];
  }
  const marked = Object.entries(isJsonObject(properties) ? properties : {}).flatMap(([name, property]) =>
    isJsonObject(property) && property["required"] === true ? name : [],
  );
  if (marked.length > 0) schema["required"] = [...(Array.isArray(required) ? required : []), ...marked];
}

function translateTuple(schema: JsonObject, isOlder: boolean, findings: Findings): void {
  const { items, additionalItems = true } = schema;
  if (typeof additionalItems !== "boolean" && !isJsonObject(additionalItems)) findings.refused("client");
  delete schema["additionalItems"];
  if (!Array.isArray(items)) return;
  findings.refused(isOlder ? "model" : undefined);
  delete schema["items"];
  if (items.length > 0) schema["prefixItems"] = items;
  // A client that knows only draft 7 would hold the first items to it too.
  if (additionalItems !== true && findings.reader !== "client") schema["items"] = additionalItems;
}

function translateDependencies(schema: JsonObject, findings: Findings): void {
  const { dependencies } = schema;
  if (dependencies === undefined) return;
  if (!isJsonObject(dependencies)) return findings.drop(schema, "dependencies");
  delete schema["dependencies"];
  for (const [name, needs] of Object.entries(dependencies)) {
    if (typeof needs === "string") findings.refused();
    const keyword = typeof needs === "string" || Array.isArray(needs) ? "dependentRequired" : "dependentSchemas";
    const others = [schema[keyword]].find(isJsonObject);
    schema[keyword] = { ...others, [name]: typeof needs === "string" ? [needs] : needs };
  }
}

/** It comes last, since it may move all the schema's keywords one level down. */
export function translateNullable(schema: JsonObject, isRoot: boolean, findings: Findings): void {
  const { nullable, type, enum: choices } = schema;
  if (nullable === undefined || findings.reader === "model") return;
  delete schema["nullable"];
  const types = [type ?? []].flat();
  if (typeof nullable !== "boolean" || types.length === 0 || (!nullable && types.includes("null"))) findings.refused();
  if (nullable !== true || isRoot) return;
  if (MAY_REFUSE_NULL.some((keyword) => keyword in schema)) {
    const inner = { ...schema };
    for (const keyword of Object.keys(schema)) delete schema[keyword];
    schema["anyOf"] = [{ type: "null" }, inner];
    return;
  }
  if (types.length > 0 && !types.includes("null")) schema["type"] = [...types, "null"];
  if (Array.isArray(choices) && !choices.includes(null)) choices.push(null);
}

function rename(schema: JsonObject, from: string, to: string): void {
  schema[to] = schema[from]!;
  delete schema[from];
}
