import type { CallRecord } from "../../../sandbox/record/record.js";
import type { Json, JsonObject } from "../../../sandbox/util/json.js";
import { Block, Code } from "./blocks.js";

/** What the tool said to a call that a person made by hand, since no client shows it to them. */
export function ToolAnswer({ record: { executed, intent, conversation, wire } }: { record: CallRecord }) {
  const isByHand = conversation.resends !== undefined || intent?.context["mcp_transport"] === "panel";
  if (!isByHand || executed !== true || !wire.answer) return null;
  const { result, error } = wire.answer;
  const { content, structuredContent, isError } = membersOf(result);
  const texts = Array.isArray(content) ? content.map((block) => membersOf(block)["text"]) : [];
  const isAllText = texts.length > 0 && texts.every((text) => typeof text === "string");
  const said = error ?? structuredContent ?? (isAllText ? texts.join("\n") : result);
  return (
    <Block title={error || isError ? "The tool's error" : "The tool's answer"} value={said}>
      <Code value={said} testId="tool-answer" />
    </Block>
  );
}

function membersOf(value: Json | undefined): JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}
