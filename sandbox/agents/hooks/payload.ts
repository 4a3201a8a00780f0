// Reads what any of the agents gives a hook.
import * as z from "zod";
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import { parseJson } from "../../origins/result-fields.js";
import { InputError } from "../../yaml/problem.js";
import type { AgentCall } from "../agent-event.js";
import type { Agent } from "../names.js";

const json = z.custom<Json>((value) => value !== undefined);
const text = z.string().min(1);
/** An odd value in a field that only adds detail is no reason to stop a call. */
const detail = text.optional().catch(undefined);

const SPELLINGS = {
  session: ["session_id", "sessionId"],
  parent: ["parentAgentId", "parent_agent_id"],
  subagent: ["agent_id", "agentId"],
  transcript: ["transcript_path"],
  cwd: ["cwd"],
  prompt: ["prompt"],
  tool: ["tool_name", "toolName"],
  id: ["tool_use_id"],
  input: ["tool_input", "toolArgs"],
  output: ["tool_response", "toolResult", "tool_result"],
  error: ["error"],
  mcp: ["mcp_context"],
};

const commonSchema = z.object({ session: text, parent: detail, subagent: detail, transcript: detail, cwd: detail });
const messageSchema = commonSchema.extend({ prompt: z.string() });
const toolSchema = commonSchema.extend({
  tool: text,
  id: detail,
  input: json.optional(),
  output: json.optional(),
  error: json.optional(),
  mcp: z.object({ server_name: text, tool_name: text }).optional().catch(undefined),
});

export type Session = z.infer<typeof commonSchema>;

export function messageIn(payload: JsonObject): z.infer<typeof messageSchema> {
  return read(messageSchema, payload);
}

export function toolEventIn(
  payload: JsonObject,
  sender: Agent,
  project: string,
): Session & { call: AgentCall; output: Json; isError: boolean } {
  const { tool, id, input = {}, output, error, mcp, ...from } = read(toolSchema, payload);
  // Older versions of Copilot CLI send the arguments as JSON text.
  const args = typeof input === "string" ? (parseJson(input) ?? input) : input;
  // Codex takes the model's `workdir` out of the arguments.
  const isMoved = sender === "codex" && tool === "Bash" && from.cwd !== undefined && from.cwd.startsWith(`${project}/`);
  const call: AgentCall = {
    id,
    tool,
    mcp: mcp && { server: mcp.server_name, tool: mcp.tool_name },
    arguments: isMoved && isJsonObject(args) ? { ...args, workdir: from.cwd! } : args,
  };
  const hasFailed = isJsonObject(output) && Boolean(output["error"] || output["resultType"] === "failure");
  return { ...from, call, output: output ?? error ?? "", isError: Boolean(error) || hasFailed };
}

function read<Schema extends z.ZodType>(schema: Schema, payload: JsonObject): z.infer<Schema> {
  const fields = Object.entries(SPELLINGS).map(([name, keys]) => [
    name,
    keys.map((key) => payload[key]).find((value) => value !== undefined && value !== null),
  ]);
  const parsed = schema.safeParse(Object.fromEntries(fields));
  if (parsed.success) return parsed.data;
  const [missing] = SPELLINGS[parsed.error.issues[0]!.path[0] as keyof typeof SPELLINGS];
  throw new InputError(`The agent's event has no valid "${missing}".`);
}
