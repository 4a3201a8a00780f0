import type { StampedCall } from "../host/interceptor.js";
import { type JsonObject, isJsonObject } from "../intent/json.js";
import type { CallRecord } from "./record.js";
import { textResult } from "./tool.js";

/** What the host learns from a finished call. A tool's error is text that the model has seen, too. */
export function outcomeOf({ executed, wire }: CallRecord): Parameters<StampedCall["settle"]>[0] {
  if (executed !== true) return executed === null ? "unknown" : "denied";
  const result = wire.answer?.["result"];
  return isJsonObject(result) ? result : textResult(JSON.stringify(wire.answer?.["error"] ?? {}), { isError: true });
}

/** The text blocks of a result, joined. */
export function textOf({ content }: JsonObject): string {
  const blocks = Array.isArray(content) ? content : [];
  return blocks
    .flatMap((block) => (isJsonObject(block) && typeof block["text"] === "string" ? [block["text"]] : []))
    .join("\n");
}
