import type { ArgumentsSchema } from "../guard/arguments.js";
import type { Awaitable } from "../guard/authority.js";
import type { Reconciliation } from "../guard/execute.js";
import type { JsonObject } from "../intent/json.js";

export const MAX_ANSWER_DEPTH = 256;

/** The part of a JSON-RPC response that is not its envelope. */
export type Answer = { result: JsonObject } | { error: JsonObject & { code: number; message: string } };

/** A tool as `tools/list` publishes it. */
export type ToolDefinition = JsonObject & { name: string; inputSchema: JsonObject };

export interface ToolContext {
  idempotencyKey: string;
  /** The request's `_meta`, without the stamps that were meant for the gate. */
  meta: JsonObject;
  /** Fires when the client cancels or goes away. */
  signal: AbortSignal | undefined;
  /** Passes the params of a progress notification on to the client. */
  onProgress?: (params: JsonObject) => void;
}

/** Whatever stands behind a binding. */
export interface Tool {
  definition: ToolDefinition;
  argumentsSchema: ArgumentsSchema;
  /** The name of what provides it. */
  server: string;
  /** Set while its binding pins a definition that it does not have. */
  definitionChange?: { accepted: ToolDefinition | null; current: ToolDefinition };
  /** Why its binding cannot guard it as it is now, if that is so. A model reads this. */
  misfit?: string;
  /** Throw `NotDispatchedError` if nothing happened. Any other error is an unknown outcome. */
  invoke(args: JsonObject, context: ToolContext): Awaitable<Answer>;
  reconcile?(idempotencyKey: string): Awaitable<Reconciliation>;
}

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
