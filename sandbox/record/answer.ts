// What a call is answered with.
import type { JsonObject } from "../util/json.js";

export const MAX_ANSWER_DEPTH = 256;

/** The part of a JSON-RPC response that is not its envelope. */
export type Answer = { result: JsonObject } | { error: JsonObject & { code: number; message: string } };

/** A result that carries its data both as `structuredContent` and as text. */
export function structuredResult(data: JsonObject): JsonObject {
  return { content: [{ type: "text", text: JSON.stringify(data) }], structuredContent: data };
}

export function textResult(text: string, { isError = false } = {}): JsonObject {
  return { content: [{ type: "text", text }], ...(isError && { isError }) };
}

/** An answer that is deep enough to overflow the stack would cost a call that has run its record. */
export function recordable(answer: Answer): Answer {
  if (!nestsDeeperThan(MAX_ANSWER_DEPTH, answer)) return answer;
  const text = `The tool ran, but its answer is nested over ${MAX_ANSWER_DEPTH} levels deep and cannot be passed on. Do not send the call again.`;
  return { result: textResult(text, { isError: true }) };
}

export function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeperThan(levels - 1, child));
}
