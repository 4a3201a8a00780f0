// What the model read of a tool's result, from a hook or a transcript. Only packaging of an exactly known form is removed.
import { isJsonObject, own, type Json, type JsonObject } from "../util/json.js";
import type { AgentCall } from "./agent-event.js";
import { allText, isMedia, listOf, objectOf, parsed, textOf } from "./loose-json.js";
import { withoutPackaging, withoutWrapper } from "./tool-packaging.js";

const EDITED = ["originalFile", "structuredPatch", "gitDiff", "oldString", "newString", "edits", "content"];
/** Claude Code gives a hook more than the model. Of each tool: a key that tells its form, and the keys never read. */
const CLAUDE_RESPONSES: Record<string, [has: string, unread: string[]]> = {
  Bash: ["stdout", ["bashEditDiff"]],
  PowerShell: ["stdout", []],
  BashOutput: ["stdout", ["command", "timestamp"]],
  Edit: ["filePath", EDITED],
  MultiEdit: ["filePath", EDITED],
  Write: ["filePath", EDITED],
  NotebookEdit: ["new_source", ["original_file", "updated_file", "old_source"]],
  Glob: ["filenames", []],
  Grep: ["filenames", ["mode"]],
  WebFetch: ["result", ["url", "codeText"]],
  WebSearch: ["results", ["query"]],
  Task: ["status", ["status", "prompt", "description", "usage"]],
  Agent: ["status", ["status", "prompt", "description", "usage"]],
  TaskOutput: ["task", []],
  TodoWrite: ["newTodos", ["oldTodos", "newTodos"]],
};

/** A string, or for an MCP tool a result in MCP's form. A shape that is not known comes back whole. */
export function plainOutput(call: AgentCall, output: Json): Json {
  if (isMcp(call)) return mcpResult(output) ?? output;
  // To Claude Code's hooks Copilot CLI gives its own tools under Claude Code's names.
  if (call.tool === "Read" && "text_result_for_llm" in objectOf(output))
    return plainOutput({ ...call, tool: "view" }, output);
  const response = claudeResponse(call.tool, objectOf(output));
  return (
    response ??
    textsOf(output)
      ?.map((text) => withoutPackaging(call, text))
      .join("\n") ??
    output
  );
}

/** Copilot CLI joins server and tool with a dash, which none of the agents' own tools has. */
function isMcp(call: AgentCall): boolean {
  return call.mcp !== undefined || /^mcp_|__|-/.test(call.tool);
}

function claudeResponse(tool: string, response: JsonObject): string | undefined {
  const file = objectOf(response["file"]);
  if (tool === "Read" && isJsonObject(response["file"]))
    return allText({ ...response, file: without(file, ["filePath", "base64", "type"]) });
  const [has, unread] = own(CLAUDE_RESPONSES, tool) ?? [];
  if (!has || !unread || !(has in response)) return undefined;
  const isImage =
    response["isImage"] === true && /^data:image\/[\w.+-]+;base64,[\w+/=]*\s*$/.test(textOf(response[has]));
  return allText(without(response, isImage ? [has, ...unread] : unread));
}

/** The texts in an agent's envelope or list of blocks. Undefined if any of it is of an unknown shape. */
function textsOf(output: Json | undefined, depth = 0): string[] | undefined {
  if (typeof output === "string") return [output];
  if (output === undefined || output === null || isMedia(output)) return [];
  if (typeof output !== "object" || depth > 8) return undefined;
  const parts = (Array.isArray(output) ? output : opened(output))?.map((part) => textsOf(part, depth + 1));
  return parts?.every((texts) => texts !== undefined) ? parts.flat() : undefined;
}

function opened(value: JsonObject): (Json | undefined)[] | undefined {
  if ("textResultForLlm" in value) return distinct(value["textResultForLlm"], value["error"]);
  if ("text_result_for_llm" in value) return distinct(value["text_result_for_llm"], value["error"]);
  if ("llmContent" in value) return distinct(value["llmContent"], objectOf(value["error"])["message"]);
  if (hasOnly(value, ["functionResponse"])) {
    const response = objectOf(objectOf(value["functionResponse"])["response"]);
    return hasOnly(response, ["output", "error", "content"]) ? Object.values(response) : undefined;
  }
  const isText = "text" in value && /^(?:(?:input_|output_)?text)?$/.test(textOf(value["type"]));
  if (isText && hasOnly(value, ["type", "text", "cache_control"])) return [value["text"]];
  if (value["type"] === "tool_reference" && hasOnly(value, ["type", "tool_name"])) return [value["tool_name"]];
  return hasOnly(value, ["content", "isError", "success"]) && "content" in value ? [value["content"]] : undefined;
}

function distinct(text: Json | undefined, error: Json | undefined): (Json | undefined)[] {
  return typeof error === "string" && textOf(text).includes(error) ? [text] : [text, error];
}

function mcpResult(output: Json): JsonObject | undefined {
  const result = objectOf(output);
  if (Array.isArray(result["content"]) && hasOnly(result, ["content", "structuredContent", "isError", "_meta"]))
    return { ...without(result, ["_meta"]), content: blocksOf(result["content"]) };
  const texts = textsOf(output)
    ?.map(withoutWrapper)
    .filter((text) => text !== "");
  if (!texts) return Array.isArray(output) ? { content: blocksOf(output) } : undefined;
  return texts.length === 1 ? unjoined(texts[0] ?? "") : { content: texts.map(textBlock) };
}

/** A resource or a link becomes its text. */
function blocksOf(blocks: Json[]): JsonObject[] {
  return blocks
    .filter((block) => !isMedia(block))
    .map((block) => {
      const { type, text, resource } = objectOf(block);
      if (type === "text" && typeof text === "string") return textBlock(text);
      if (isJsonObject(resource)) return textBlock(allText(without(resource, ["blob"])));
      return textBlock(textsOf(block)?.map(withoutWrapper).join("\n") ?? JSON.stringify(block));
    });
}

/** Codex writes the blocks as JSON, Claude Code the structured content, and Copilot CLI puts that after the text. */
function unjoined(text: string): JsonObject {
  const blocks = listOf(exactly(text));
  const areBlocks =
    blocks.length > 0 && blocks.every((block) => isTextBlock(objectOf(block)) || isImageBlock(objectOf(block)));
  if (areBlocks) return { content: blocksOf(blocks) };
  const gap = text.lastIndexOf("\n\n{");
  const structuredContent = exactly(gap < 0 ? text : text.slice(gap + 2));
  if (!isJsonObject(structuredContent)) return { content: [textBlock(text)] };
  return { content: [textBlock(gap < 0 ? text : text.slice(0, gap))], structuredContent };
}

/** Parsing drops a repeated key and the digits of a long number, so the value must give the same text again. */
function exactly(text: string): Json | undefined {
  try {
    const value = parsed(text);
    return JSON.stringify(value) === text ? value : undefined;
  } catch {
    // It is nested too deeply to write.
    return undefined;
  }
}

const textBlock = (text: string): JsonObject => ({ type: "text", text });
const isTextBlock = (block: JsonObject): boolean => block["type"] === "text" && hasOnly(block, ["type", "text"]);
/** Stricter than `isMedia`, since a tool could have written this one as text. */
const isImageBlock = (block: JsonObject): boolean =>
  block["type"] === "image" &&
  /^image\/(?:png|jpeg|gif|webp)$/.test(textOf(block["mimeType"])) &&
  /^(?:iVBORw0K|\/9j\/|R0lGOD|UklGR)[A-Za-z\d+/]*=*$/.test(textOf(block["data"])) &&
  hasOnly(block, ["type", "mimeType", "data"]);
const hasOnly = (value: JsonObject, keys: string[]): boolean => Object.keys(value).every((key) => keys.includes(key));
const without = (value: JsonObject, keys: string[]): JsonObject =>
  Object.fromEntries(Object.entries(value).filter(([key]) => !keys.includes(key)));
