// While a schema is repaired its parts move. So for that time each `$ref` holds its target itself, and no id is needed.
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import type { Findings } from "./findings.js";
import { addToAllOf, appliedBy, asObject, pointedAt, pointersIn, subschemasOf } from "./subschemas.js";

const REFERENCES = ["$ref", "$dynamicRef", "$recursiveRef"];
const ANCHORS = ["$anchor", "$dynamicAnchor", "$recursiveAnchor"];
const ANCHOR = /^[A-Za-z_][\w.-]*$/;
/** These apply to the very value that their parent applies to. */
const IN_PLACE = new Set(["$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas"]);

interface Place {
  pointer: string;
  /** The nearest schema with an id, and that id. */
  resource: JsonObject;
  base: string;
}

/** `root` is a copy of `written`. Gives every schema in it or referred to, each before those inside it, and its place. */
export function linkReferences(root: JsonObject, written: JsonObject, findings: Findings): Map<JsonObject, string> {
  const places = new Map<JsonObject, Place>();
  /** Null where two have the same name. */
  const named = new Map<string, JsonObject | null>();
  const name = (uri: string, schema: JsonObject): void => {
    if (named.has(uri) && named.get(uri) !== schema) findings.refused();
    named.set(uri, named.has(uri) && named.get(uri) !== schema ? null : schema);
  };

  function enter(schema: JsonObject, above: Place): void {
    const id = schema["$id"] ?? schema["id"];
    const [uri, fragment] = (typeof id === "string" && resolve(id, above.base)) || [above.base, ""];
    const place = uri === above.base ? above : { ...above, resource: schema, base: uri };
    places.set(schema, place);
    if (place.resource === schema) name(uri, schema);
    for (const anchor of [fragment, schema["$anchor"], schema["$dynamicAnchor"]])
      if (typeof anchor === "string" && anchor !== "") name(`${uri}#${anchor}`, schema);
    if (schema["$recursiveAnchor"] === true) name("recursive", schema);
    if (typeof schema["$dynamicAnchor"] === "string") name(`dynamic ${schema["$dynamicAnchor"]}`, schema);
    for (const inner of subschemasOf(schema)) enter(inner.schema, { ...place, pointer: place.pointer + inner.pointer });
  }

  // A target that stands where no schema belongs is copied, so that its repair changes nothing else.
  const copies = new Map<string, JsonObject>();

  function targetOf(reference: string, place: Place): JsonObject | undefined {
    const [uri, fragment] = resolve(reference, place.base) ?? [];
    if (uri === undefined || fragment === undefined) return undefined;
    const resource = uri === place.base ? place.resource : named.get(uri);
    if (!resource || fragment === "") return resource ?? undefined;
    if (!fragment.startsWith("/")) return named.get(`${uri}#${fragment}`) ?? undefined;

    const found = pointedAt(resource, `#${fragment}`);
    if (isJsonObject(found) && places.has(found)) return found;
    const pointer = places.get(resource)!.pointer + fragment;
    if (copies.has(pointer) || found === undefined) return copies.get(pointer);
    const original = pointedAt(written, `#${pointer}`);
    if (typeof original !== "boolean" && !isJsonObject(original)) return undefined;
    const copy = asObject(structuredClone(original));
    copies.set(pointer, copy);
    enter(copy, { pointer, resource, base: uri });
    return copy;
  }

  enter(root, { pointer: "", resource: root, base: "schema://tool/" });
  for (const [schema, place] of places) {
    for (const keyword of REFERENCES) {
      const reference = schema[keyword];
      if (reference === undefined) continue;
      delete schema[keyword];
      const text = typeof reference === "string" ? reference : undefined;
      // With two such anchors, the target depends on the way that led here.
      const rivals = keyword === "$recursiveRef" ? "recursive" : `dynamic ${text?.split("#")[1]}`;
      const isOpen = text === undefined || (keyword !== "$ref" && named.get(rivals) === null);
      const target = isOpen ? undefined : targetOf(text, place);
      if (target && schema["$ref"]) addToAllOf(schema, { $ref: target });
      else if (target) schema["$ref"] = target;
      else if (reference === null) findings.refused();
      else ignoreReference(schema, keyword, findings);
    }
  }
  for (const schema of places.keys()) dropNames(schema, findings);
  return new Map(Array.from(places, ([schema, { pointer }]) => [schema, pointer]));
}

/** A reference that leads back to itself, with no step into the value, would be followed for ever. */
export function cutLoops(schemas: Iterable<JsonObject>, findings: Findings): void {
  const leadsTo = (start: JsonObject, end: JsonObject): boolean => {
    const reached = new Set([start]);
    for (const from of reached)
      for (const { keyword, schema } of appliedBy(from)) if (IN_PLACE.has(keyword)) reached.add(schema);
    return reached.has(end);
  };
  for (const schema of schemas)
    if (isJsonObject(schema["$ref"]) && leadsTo(schema["$ref"], schema)) ignoreReference(schema, "$ref", findings);
}

/** Makes each `$ref` a pointer again. A target that has lost its place gets one under `$defs`. */
export function writeReferences(root: JsonObject): void {
  const pointers = pointersIn(root);
  let count = 0;
  for (const schema of pointers.keys()) {
    const target = schema["$ref"];
    if (!isJsonObject(target)) continue;
    if (!pointers.has(target)) {
      const definitions = (root["$defs"] ??= {}) as Record<string, Json>;
      while (`part${++count}` in definitions);
      definitions[`part${count}`] = target;
      for (const [inner, pointer] of pointersIn(target, `/$defs/part${count}`))
        if (!pointers.has(inner)) pointers.set(inner, pointer);
    }
    schema["$ref"] = `#${encodeURI(pointers.get(target)!.toWellFormed()).replaceAll("#", "%23")}`;
  }
}

function ignoreReference(schema: JsonObject, keyword: string, findings: Findings): void {
  findings.drop(schema, keyword);
  // It may have named any property.
  if (findings.reader === "gate") schema["unevaluatedProperties"] = true;
}

function dropNames(schema: JsonObject, findings: Findings): void {
  const { $id = "", id } = schema;
  if (typeof $id !== "string" || /#./.test($id)) findings.refused();
  if (id !== undefined) findings.refused("client");
  for (const keyword of ANCHORS) {
    const anchor = schema[keyword];
    if (anchor !== undefined && (typeof anchor !== "string" || !ANCHOR.test(anchor))) findings.refused();
  }
  for (const keyword of ["$id", "id", ...ANCHORS]) delete schema[keyword];
}

function resolve(reference: string, base: string): [uri: string, fragment: string] | undefined {
  const [address = "", ...rest] = reference.split("#");
  if (address !== "" && !URL.canParse(address, base)) return undefined;
  const uri = address === "" ? base : new URL(address, base).href;
  const fragment = rest.join("#").replace(/^\/$/, "");
  try {
    return [uri, decodeURIComponent(fragment)];
  } catch {
    return [uri, fragment];
  }
}
