// What a server offers, in lists that come in pages.
import type { ToolDefinition } from "../../gate/tool.js";
import { type Answer, nestsDeeperThan } from "../../record/answer.js";
import { withRoundedNumbers } from "../../util/exact-numbers.js";
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import { METHOD_NOT_FOUND } from "../jsonrpc.js";

const MAX_PAGES = 1000;
const MAX_DEFINITION_DEPTH = 64;

export type Ask = (method: string, params: JsonObject) => Promise<Answer>;

/** The items under `key` on every page. A server that does not know the method has none. */
export async function listAll(ask: Ask, method: string, key: string): Promise<JsonObject[]> {
  const pages: Json[] = [];
  let params = {};
  while (pages.length < MAX_PAGES) {
    const answer = await ask(method, params);
    if ("error" in answer && answer.error.code === METHOD_NOT_FOUND) return [];
    const { [key]: items = [], nextCursor: cursor } = resultOf(method, answer);
    pages.push(items);
    if (typeof cursor !== "string" || cursor === "") return (pages as unknown[]).flat().filter(isJsonObject);
    params = { cursor };
  }
  throw new Error(`The server's ${method} has more than the limit of ${MAX_PAGES} pages.`);
}

/** One malformed definition would make a client refuse the whole list, so it is left out. */
export async function listTools(ask: Ask, warn: (text: string) => void): Promise<ToolDefinition[]> {
  const usable = (await listAll(ask, "tools/list", "tools")).filter((tool): tool is ToolDefinition => {
    const { name, inputSchema } = tool;
    const isUsable =
      typeof name === "string" &&
      name !== "" &&
      isJsonObject(inputSchema) &&
      !nestsDeeperThan(MAX_DEFINITION_DEPTH, tool);
    if (!isUsable)
      warn(
        `warning: left out ${typeof name === "string" ? name : "a tool"}: a tool needs a name and an inputSchema, nested at most ${MAX_DEFINITION_DEPTH} deep.`,
      );
    return isUsable;
  });
  return withRoundedNumbers(usable);
}

export function resultOf(method: string, answer: Answer): JsonObject {
  if ("error" in answer) throw new Error(`The server refused ${method}: ${answer.error.message}`);
  return answer.result;
}
