// What a server offers, in lists that come in pages.
import type { ToolDefinition } from "../../gate/tool.js";
import { type Answer, nestsDeeperThan } from "../../record/answer.js";
import { withRoundedNumbers } from "../../util/exact-numbers.js";
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import { messageOf } from "../../util/text.js";
import { METHOD_NOT_FOUND } from "../jsonrpc.js";

const MAX_PAGES = 1000;
const MAX_DEFINITION_DEPTH = 64;

type Warn = (text: string) => void;
export type Ask = (method: string, params: JsonObject) => Promise<Answer>;

/**
 * The items under `key` on every page. A server that does not know the method has none. A later page that fails costs
 * only its own items and those after it.
 */
export async function listAll(ask: Ask, method: string, key: string, warn: Warn): Promise<JsonObject[]> {
  const pages: Json[] = [];
  const cursors = new Set<Json>();
  for (let params = {}; ;) {
    let page: JsonObject;
    try {
      if (pages.length === MAX_PAGES) throw new Error(`It has more than the limit of ${MAX_PAGES} pages.`);
      const answer = await ask(method, params);
      if ("error" in answer && answer.error.code === METHOD_NOT_FOUND) break;
      page = resultOf(method, answer);
    } catch (error) {
      if (pages.length === 0) throw error;
      warn(`${method} is cut short after page ${pages.length}. ${messageOf(error)}`);
      break;
    }
    const { [key]: items = [], nextCursor: cursor } = page;
    // A server that ignores the cursor sends its first page for ever.
    if (cursor && cursors.has(cursor) && JSON.stringify(items) === JSON.stringify(pages.at(-1))) break;
    pages.push(items);
    if (typeof cursor !== "string" || cursor === "") break;
    cursors.add(cursor);
    params = { cursor };
  }
  return (pages as unknown[]).flat().filter(isJsonObject);
}

/** One malformed definition would make a client refuse the whole list, so it is left out. */
export async function listTools(ask: Ask, warn: Warn): Promise<ToolDefinition[]> {
  const usable = (await listAll(ask, "tools/list", "tools", warn)).filter((tool): tool is ToolDefinition => {
    const { name, inputSchema } = tool;
    const isUsable =
      typeof name === "string" &&
      name !== "" &&
      isJsonObject(inputSchema) &&
      !nestsDeeperThan(MAX_DEFINITION_DEPTH, tool);
    if (!isUsable)
      warn(
        `left out ${typeof name === "string" ? name : "a tool"}: a tool needs a name and an inputSchema, nested at most ${MAX_DEFINITION_DEPTH} deep.`,
      );
    return isUsable;
  });
  // Pages can overlap, and the same definition twice is no clash of names.
  return [...new Map(withRoundedNumbers(usable).map((tool) => [JSON.stringify(tool), tool])).values()];
}

export function resultOf(method: string, answer: Answer): JsonObject {
  if ("error" in answer) throw new Error(`The server refused ${method}: ${answer.error.message}`);
  return answer.result;
}
