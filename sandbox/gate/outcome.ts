import type { StampedCall } from "../host/interceptor.js";
import { isJsonObject } from "../intent/json.js";
import type { CallRecord } from "./record.js";
import { textResult } from "./tool.js";

/** What the host learns from a finished call. A tool's error is text that the model has seen, too. */
export function outcomeOf({ executed, wire }: CallRecord): Parameters<StampedCall["settle"]>[0] {
  if (executed !== true) return executed === null ? "unknown" : "denied";
  const result = wire.answer?.["result"];
  return isJsonObject(result) ? result : textResult(JSON.stringify(wire.answer?.["error"] ?? {}), { isError: true });
}
