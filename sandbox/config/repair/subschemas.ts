// Where a JSON Schema of any draft holds other schemas.
import { type Json, type JsonObject, isJsonObject, own } from "../../util/json.js";

export const HOLDS_ONE: ReadonlySet<string> = new Set([
  "items",
  "additionalItems",
  "unevaluatedItems",
  "contains",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "not",
  "if",
  "then",
  "else",
  "contentSchema",
  "extends",
]);
export const HOLDS_LIST: ReadonlySet<string> = new Set(["allOf", "anyOf", "oneOf", "prefixItems"]);
export const HOLDS_NAMED: ReadonlySet<string> = new Set([
  "properties",
  "patternProperties",
  "dependentSchemas",
  "dependencies",
  "$defs",
  "definitions",
]);

export interface Subschema {
  keyword: string;
  /** From its parent, as in `/properties/name`. */
  pointer: string;
  schema: JsonObject;
}

/** Those directly inside it, but for `true` and `false`. */
export function subschemasOf(parent: JsonObject): Subschema[] {
  const found: Subschema[] = [];
  const add = (keyword: string, rest: string, schema: Json): void => {
    if (isJsonObject(schema)) found.push({ keyword, pointer: `/${keyword}${rest}`, schema });
  };
  for (const [keyword, value] of Object.entries(parent)) {
    if (HOLDS_NAMED.has(keyword) && isJsonObject(value))
      for (const [name, schema] of Object.entries(value))
        add(keyword, `/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`, schema);
    else if (!HOLDS_ONE.has(keyword) && !HOLDS_LIST.has(keyword)) continue;
    else if (Array.isArray(value)) value.forEach((schema, index) => add(keyword, `/${index}`, schema));
    else add(keyword, "", value);
  }
  return found;
}

/** The schema and all that are inside it, each before its own, with a pointer to each. */
export function pointersIn(root: JsonObject, start = ""): Map<JsonObject, string> {
  const pointers = new Map([[root, start]]);
  for (const [parent, above] of pointers)
    for (const { schema, pointer } of subschemasOf(parent))
      if (!pointers.has(schema)) pointers.set(schema, above + pointer);
  return pointers;
}

/** What a schema applies, and so not what it only defines. A linked `$ref` counts. */
export function appliedBy(parent: JsonObject): Pick<Subschema, "keyword" | "schema">[] {
  const { $ref } = parent;
  const inside = subschemasOf(parent).filter(({ keyword }) => keyword !== "$defs" && keyword !== "definitions");
  return isJsonObject($ref) ? [...inside, { keyword: "$ref", schema: $ref }] : inside;
}

export function addToAllOf(schema: JsonObject, ...more: Json[]): void {
  schema["allOf"] = [...[schema["allOf"] ?? []].flat(), ...more];
}

/** `true` and `false` in the form that every reader takes. */
export function asObject(schema: Json): JsonObject {
  return isJsonObject(schema) ? schema : schema === false ? { not: {} } : {};
}

export function pointedAt(root: JsonObject, reference: string): Json | undefined {
  if (!reference.startsWith("#/")) return undefined;
  const steps = reference
    .slice(2)
    .split("/")
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  return steps.reduce<Json | undefined>(
    (node, step) => (typeof node === "object" && node !== null ? own(node as JsonObject, step) : undefined),
    root,
  );
}
