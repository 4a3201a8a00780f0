// The paths that a tool's results have been seen to have, such as `orders[].id`.
import { parseJson, resultFields } from "../origins/result-fields.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";

const MAX_DEPTH = 8;
const MAX_KEY = 100;
const MAX_PATHS = 2000;

/** By tool. */
export type ResultPaths = ReadonlyMap<string, readonly string[]>;

/** None for an error, which is not the record that a binding describes. */
export function pathsInResult(result: JsonObject): string[] {
  if (result["isError"] === true) return [];
  const paths = new Set<string>();
  const visit = (value: Json | undefined, path: string, depth: number): void => {
    if (path !== "") paths.add(path);
    if (depth === MAX_DEPTH) return;
    if (Array.isArray(value)) for (const item of value) visit(item, `${path}[]`, depth + 1);
    if (!isJsonObject(value)) return;
    for (const [key, member] of Object.entries(value))
      if (key.length <= MAX_KEY) visit(member, path === "" ? key : `${path}.${key}`, depth + 1);
  };
  // The tracker's fields leave out a key that holds null or an empty list, and here that key counts as present.
  for (const data of dataIn(result)) visit(data, "", 0);
  if (paths.size === 0)
    for (const { path } of resultFields(result, [])) if (path !== "") paths.add(path.replace(/\[\d+\]/g, "[]"));
  // Of a part, a field that is there could seem to be missing.
  return paths.size > MAX_PATHS ? [] : [...paths];
}

function dataIn({ structuredContent, content }: JsonObject): Json[] {
  if (structuredContent !== undefined) return [structuredContent];
  const texts = [content]
    .flat()
    .flatMap((block) => (isJsonObject(block) && typeof block["text"] === "string" ? block["text"] : []));
  return texts.map(parseJson).filter((data) => data !== undefined);
}
