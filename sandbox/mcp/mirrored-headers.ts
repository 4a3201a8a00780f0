// Over HTTP, the stateless revision repeats parts of a request in headers, for whatever routes it.
import { type Json, type JsonObject, isJsonObject, own } from "../util/json.js";

const NAMED_BY: Record<string, string> = { "tools/call": "name", "prompts/get": "name", "resources/read": "uri" };
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const PLAIN = /^[!-~](?:[ -~]*[!-~])?$/;
const ENCODED = /^=\?base64\?(.*)\?=$/s;

export type Mirrored = [header: string, value: string | number | boolean];

/** `inputSchema` is the called tool's. Its `x-mcp-header` marks say which arguments are repeated. */
export function mirroredIn(method: string, params: JsonObject, inputSchema?: JsonObject): Mirrored[] {
  const name = own(params, own(NAMED_BY, method) ?? "");
  const named: Mirrored[] = typeof name === "string" ? [["Mcp-Name", name]] : [];
  return [["Mcp-Method", method], ...named, ...markedIn(inputSchema, params["arguments"])];
}

export function headerText(value: Mirrored[1]): string {
  const text = String(value);
  return PLAIN.test(text) && !ENCODED.test(text) ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

export function headerSays(header: string, value: Mirrored[1]): boolean {
  const encoded = ENCODED.exec(header)?.[1];
  if (encoded !== undefined) return encoded === Buffer.from(String(value)).toString("base64");
  return typeof value === "number" && /^-?[\d.]+$/.test(header) ? Number(header) === value : header === String(value);
}

function markedIn(schema: Json | undefined, args: Json | undefined): Mirrored[] {
  if (!isJsonObject(schema) || !isJsonObject(schema["properties"]) || !isJsonObject(args)) return [];
  return Object.entries(schema["properties"]).flatMap(([key, property]): Mirrored[] => {
    const value = own(args, key);
    if (value === undefined || typeof value === "object") return markedIn(property, value);
    const mark = isJsonObject(property) ? property["x-mcp-header"] : undefined;
    return typeof mark === "string" && TOKEN.test(mark) ? [[`Mcp-Param-${mark}`, value]] : [];
  });
}
