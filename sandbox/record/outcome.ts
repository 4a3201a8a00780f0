import { type JsonObject, isJsonObject } from "../util/json.js";
import { textResult } from "./answer.js";
import type { CallRecord } from "./record.js";

/** A result; or "denied" if nothing ran; or "unknown" if the answer was lost. */
export type CallOutcome = JsonObject | "denied" | "unknown";

/** What the host learns from a finished call. A tool's error is text that the model has seen, too. */
export function outcomeOf({ executed, wire }: CallRecord): CallOutcome {
  if (executed !== true) return executed === null ? "unknown" : "denied";
  const result = wire.answer?.["result"];
  return isJsonObject(result) ? result : textResult(JSON.stringify(wire.answer?.["error"] ?? {}), { isError: true });
}

/** Whether it may have taken effect, and nobody has found out or let go yet. An agent's own calls are not the gate's to hold. */
export function isUnresolved({ intent, executed, reconciliation, dispatchedBy }: CallRecord): boolean {
  return intent !== null && executed === null && !dispatchedBy && (reconciliation ?? "unknown") === "unknown";
}

/** The text blocks of a result, joined. */
export function textOf({ content }: JsonObject): string {
  const blocks = Array.isArray(content) ? content : [];
  return blocks
    .flatMap((block) => (isJsonObject(block) && typeof block["text"] === "string" ? [block["text"]] : []))
    .join("\n");
}
