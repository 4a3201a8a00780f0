// What an agent's hooks and its transcript both tell, in one form for all agents.
import type { Json } from "../util/json.js";

export interface AgentCall {
  /** The agent's own id for the call, if it has one. */
  id?: string;
  /** As the agent names it, such as `Bash` or `mcp__files__write_file`. */
  tool: string;
  /** Where the agent says so apart from the name. */
  mcp?: { server: string; tool: string };
  /** An object, or the bare text of a tool that takes one. */
  arguments: Json;
}

export type AgentEvent =
  /** Only what a person typed. */
  | { type: "said"; text: string }
  /** Anything else that the model read and that is no tool's result. `source` is a few words of ours on what it is. */
  | { type: "saw"; source: string; text: string }
  /** `at` is in milliseconds since 1970. */
  | { type: "called"; call: AgentCall; at?: number }
  /** `output` is the text that the model got, or the agent's own form of it. */
  | { type: "answered"; call: AgentCall; output: Json; isError?: boolean };
