// A part that lets more pass makes the whole refuse more, if it stands under `not`, `if`, `oneOf` or `contains`.
import { type JsonObject, isJsonObject } from "../../util/json.js";
import type { Findings } from "./findings.js";
import { addToAllOf, appliedBy } from "./subschemas.js";

/** Rewrites those places, so that nothing is refused for a part that was not checked in full. */
export function loosenAround(schemas: readonly JsonObject[], { ignored, lenient }: Findings): void {
  if (ignored.length + lenient.length === 0) return;
  const users = new Map<JsonObject, JsonObject[]>();
  for (const user of schemas)
    for (const { schema } of appliedBy(user)) users.set(schema, [...(users.get(schema) ?? []), user]);
  const withUsers = (start: readonly JsonObject[]): Set<JsonObject> => {
    const reached = new Set(start);
    for (const schema of reached) for (const user of users.get(schema) ?? []) reached.add(user);
    return reached;
  };

  const partlyRead = withUsers(ignored.map(({ schema }) => schema));
  for (const schema of partlyRead)
    for (const keyword of ["unevaluatedProperties", "unevaluatedItems"])
      if (schema[keyword] !== true) delete schema[keyword];

  const loose = withUsers([...partlyRead, ...lenient]);
  for (const schema of loose) {
    const isLoose = (keyword: string): boolean =>
      [schema[keyword]].flat().some((part) => isJsonObject(part) && loose.has(part));
    if (isLoose("not")) delete schema["not"];
    if (isLoose("contains")) delete schema["maxContains"];
    if (isLoose("oneOf")) {
      if (schema["anyOf"]) addToAllOf(schema, { anyOf: schema["oneOf"]! });
      else schema["anyOf"] = schema["oneOf"]!;
      delete schema["oneOf"];
    }
    if (isLoose("if")) {
      addToAllOf(schema, { anyOf: [{ allOf: [schema["if"]!, schema["then"] ?? {}] }, schema["else"] ?? {}] });
      for (const keyword of ["if", "then", "else"]) delete schema[keyword];
    }
  }
}
