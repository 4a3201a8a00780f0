// The places in a tool's arguments that hold a value, through a schema's references, alternatives, lists and blocks.
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { pointedAt } from "./json-schema.js";

const MAX_DEPTH = 5;
const MAX_LEAVES = 500;

export interface Leaf {
  /** Such as `edits[].newText`. A list of plain values has the list's own path. */
  path: string;
  /** The keys on the way to it. */
  keys: string[];
  /** `choice`: one of some fixed values, or a flag. `open`: a block whose keys the schema does not name. */
  holds: "choice" | "number" | "text" | "open";
  choices: Json[];
  isList: boolean;
  format?: string;
  description: string;
}

export function leavesOf(root: JsonObject): Leaf[] {
  const leaves: Leaf[] = [];

  function formsOf(schemas: readonly (Json | undefined)[]): JsonObject[] {
    const forms = new Set(schemas);
    for (const form of forms) {
      if (!isJsonObject(form)) continue;
      if (typeof form["$ref"] === "string") forms.add(form["$ref"] === "#" ? root : pointedAt(root, form["$ref"]));
      for (const branch of ["allOf", "anyOf", "oneOf", "then", "else"].flatMap((keyword) => form[keyword] ?? []))
        forms.add(branch);
    }
    return [...forms].filter(isJsonObject);
  }

  function visit(
    schemas: readonly (Json | undefined)[],
    path: string,
    keys: string[],
    isList: boolean,
    above: JsonObject[],
  ): void {
    const forms = formsOf(schemas);
    const members = new Map<string, Json[]>();
    for (const { properties } of forms)
      for (const [key, member] of Object.entries(isJsonObject(properties) ? properties : {}))
        members.set(key, [...(members.get(key) ?? []), member]);
    const items = forms.flatMap((form) => [form["items"] ?? [], form["prefixItems"] ?? []].flat());
    const plain = forms.filter((form) => holdingOf(form) !== undefined).map((form) => holdingOf(form)!);
    const textOf = (key: string) =>
      [...forms, ...above].map((form) => form[key]).find((given) => typeof given === "string");
    const choices = forms.flatMap(
      (form) => form["enum"] ?? form["const"] ?? ([form["type"]].flat().includes("boolean") ? [true, false] : []),
    );
    const add = (holds: Leaf["holds"]): void =>
      void leaves.push({
        path: path.replace(/(?:\[\])+$/, ""),
        keys,
        holds,
        choices,
        isList,
        format: textOf("format"),
        description: textOf("description") ?? "",
      });

    const isOdd = [...members.keys()].some((key) => /[.[\]*]|^\$?$/.test(key));
    const isTooDeep = path.split(/\.|\[\]/).length > MAX_DEPTH || leaves.length > MAX_LEAVES;
    const takesOtherKeys = forms.some(
      ({ additionalProperties: more, patternProperties }) => patternProperties ?? (isJsonObject(more) || more === true),
    );
    if (
      path !== "" &&
      (isTooDeep || (members.size > 0 && (isOdd || takesOtherKeys || plain.length > 0 || items.length > 0)))
    )
      return add("open");
    if (members.size > 0 || path === "") {
      for (const [key, member] of members)
        visit(member, path === "" ? key : `${path}.${key}`, [...keys, key], false, []);
      return;
    }
    if (items.length > 0 && plain.length === 0) return visit(items, `${path}[]`, keys, true, forms);
    add((["open", "text", "number", "choice"] as const).find((holds) => plain.includes(holds)) ?? "text");
  }

  visit([root], "", [], false, []);
  return leaves;
}

/** Undefined for a form that only leads to others, or that allows nothing but null. */
function holdingOf({ type, enum: choices, const: only, properties }: JsonObject): Leaf["holds"] | undefined {
  const types = [type].flat();
  if (choices !== undefined || only !== undefined) return "choice";
  if (types.includes("string")) return "text";
  if (types.includes("object") && !(isJsonObject(properties) && Object.keys(properties).length > 0)) return "open";
  if (types.includes("number") || types.includes("integer")) return "number";
  return types.includes("boolean") ? "choice" : undefined;
}
