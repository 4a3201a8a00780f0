// Which event a hook was given, and how to say no to it. An agent may run another's hook file, so the payload decides.
import { type JsonObject, own } from "../../util/json.js";
import type { Agent } from "../names.js";

export type Phase = "message" | "before" | "after" | "other";

const PHASES: Record<string, Phase> = {
  userpromptsubmit: "message",
  userpromptsubmitted: "message",
  beforeagent: "message",
  pretooluse: "before",
  beforetool: "before",
  posttooluse: "after",
  posttoolusefailure: "after",
  aftertool: "after",
};

/** `event` is the one that the hook was installed for. In doubt it is the one before a tool, which fails closed. */
export function phaseOf(payload: JsonObject, event = ""): Phase {
  const named = nameIn(payload);
  const known = own(PHASES, named.toLowerCase()) ?? own(PHASES, event.toLowerCase());
  if (known) return known;
  if ("toolResult" in payload || "error" in payload) return "after";
  if ("toolName" in payload || "tool_name" in payload) return "before";
  return named ? "other" : "prompt" in payload ? "message" : "before";
}

/** `installedFor` is the agent whose file holds the hook. */
export function senderOf(payload: JsonObject, installedFor: Agent): Agent {
  const named = nameIn(payload);
  if (/^(?:Before|After)/.test(named)) return "gemini";
  if (named === "") return "sessionId" in payload ? "copilot" : installedFor;
  if (!("timestamp" in payload) || installedFor === "gemini")
    return installedFor === "copilot" ? "vscode" : installedFor;
  return "transcript_path" in payload || "tool_use_id" in payload || "hookEventName" in payload ? "vscode" : "copilot";
}

/** Always `deny`: with nobody there, two of the agents run the tool on `ask`. */
export function denialFor(payload: JsonObject, installedFor: Agent, reason: string, notice: string): JsonObject {
  const sender = senderOf(payload, installedFor);
  if (sender === "gemini") return { decision: "deny", reason, systemMessage: notice };
  const decision = { permissionDecision: "deny", permissionDecisionReason: reason };
  if (sender === "copilot" && nameIn(payload) === "") return decision;
  return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision }, systemMessage: notice };
}

function nameIn(payload: JsonObject): string {
  const name = payload["hook_event_name"] ?? payload["hookEventName"];
  return typeof name === "string" ? name : "";
}
