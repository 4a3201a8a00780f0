// Agents change their formats with each version. Fields are read one by one, so that an odd one costs only itself.
import { isJsonObject, type Json, type JsonObject } from "../util/json.js";

export const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
export const textOf = (value: Json | undefined): string => (typeof value === "string" ? value : "");
export const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
export const objectsOf = (value: Json | undefined): JsonObject[] => listOf(value).filter(isJsonObject);

export function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** An image, a sound or a PDF in any provider's form. It holds base64, and no text. */
export function isMedia(value: Json): boolean {
  if (!isJsonObject(value) || typeof value["text"] === "string") return false;
  if (isJsonObject(value["inlineData"])) return Object.keys(value).length === 1;
  if (objectOf(value["source"])["type"] === "base64") return true;
  return /^(?:input_)?(?:image|audio)$/.test(textOf(value["type"])) && ("data" in value || "image_url" in value);
}

/** Every text in a value, in order, one a line. It leaves out media and the `type` of each object. */
export function allText(value: Json | undefined): string {
  const texts: string[] = [];
  const waiting = [value];
  while (waiting.length > 0) {
    const next = waiting.pop();
    if (typeof next === "string" && next !== "") texts.push(next);
    if (typeof next !== "object" || next === null || isMedia(next)) continue;
    for (const [key, member] of Object.entries(next).reverse())
      if (key !== "type" || !/^\w{1,40}$/.test(textOf(member))) waiting.push(member);
  }
  return texts.join("\n");
}
