import type { ArgumentsSchema } from "../guard/arguments.js";
import type { Awaitable } from "../guard/authority.js";
import type { Reconciliation } from "../guard/execute.js";
import type { Answer } from "../record/answer.js";
import type { JsonObject } from "../util/json.js";
import type { Caller } from "./caller.js";

/** The library does not export this, so only the built-in mocks can carry it. */
export const IS_MOCK = Symbol("is a mock");

/** A tool as `tools/list` publishes it. */
export type ToolDefinition = JsonObject & { name: string; inputSchema: JsonObject };

export interface ToolContext {
  idempotencyKey: string;
  /** The request's `_meta`, without the stamps that were meant for the gate. */
  meta: JsonObject;
  /** Fires when the client cancels or goes away, or the gate is stopped. It is this call's alone. */
  signal: AbortSignal | undefined;
  /** Passes the params of a progress notification on to the client. */
  onProgress?: (params: JsonObject) => void;
  /** Absent if no client can be asked or told anything, as in a replay. */
  caller?: Caller;
}

/** Whatever stands behind a binding. */
export interface Tool {
  definition: ToolDefinition;
  argumentsSchema: ArgumentsSchema;
  /** The name of what provides it. */
  server: string;
  /** What its MCP server calls it, before any prefix. Absent if no such server provides it. */
  ownName?: string;
  /** Set if `invoke` can reach nothing real. */
  [IS_MOCK]?: true;
  /** Set while its binding pins a definition that it does not have. */
  definitionChange?: { accepted: ToolDefinition | null; current: ToolDefinition };
  /** Why its binding cannot guard it as it is now, if that is so. A model reads this. */
  misfit?: string;
  /** The arguments that its server has given it since the gate started. */
  addedArguments?: readonly string[];
  /** Throw `NotDispatchedError` if nothing happened. Any other error is an unknown outcome. */
  invoke(args: JsonObject, context: ToolContext): Awaitable<Answer>;
  reconcile?(idempotencyKey: string): Awaitable<Reconciliation>;
}
