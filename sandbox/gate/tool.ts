import type { ArgumentsSchema } from "../guard/arguments.js";
import type { Awaitable } from "../guard/authority.js";
import type { Reconciliation } from "../guard/execute.js";
import type { JsonObject } from "../intent/json.js";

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
}

/** Whatever stands behind a binding. */
export interface Tool {
  definition: ToolDefinition;
  argumentsSchema: ArgumentsSchema;
  /** The name of what provides it. */
  server: string;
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
