// Codex's rollouts. Each line wraps an item of the model's history or an event of the screen. The oldest have bare items.
import { isJsonObject, type Json, type JsonObject } from "../../util/json.js";
import type { AgentCall, AgentEvent } from "../agent-event.js";
import { allText, objectOf, objectsOf, textOf } from "../loose-json.js";
import { eventsOfAgentText, eventsOfUserText, saw } from "../typed-by-person.js";
import { OpenCalls } from "./calls.js";
import { argumentsOf, timeOf, wordsOf, type CountUnknown, type Format, type Head, type Reader } from "./format.js";

const BOOKKEEPING = wordsOf(`
  session_meta turn_context world_state token_usage_record session_state inter_agent_communication_metadata
  reasoning ghost_snapshot compaction compaction_summary context_compaction configuration_update`);
/** The agent's fixed instructions and listings, among the messages with the role `developer`. */
const FIXED =
  /^\s*<(?:permissions instructions|\w+_instructions|\w+_mode|multi_agent_role|tools|command_sessions|personality_spec|model_\w+)>/;
const FAILED = /^(?:Chunk ID: \w+\n)?(?:Wall time: [\d.]+ seconds\n)?(?:Exit code:|Process exited with code) -?[1-9]/;
const FAILED_AS_JSON = /"metadata":\{"exit_code":-?[1-9]\d*,"duration_seconds":[\d.]+\}\}$/;

export const codex: Format = {
  agent: "codex",
  headOf(line): Head | undefined {
    const payload = objectOf(line["payload"]);
    const type = textOf(line["type"]);
    if (type === "session_meta") {
      const { subagent, internal } = objectOf(payload["source"]);
      const spawn = objectOf(objectOf(subagent)["thread_spawn"]);
      const parent = textOf(spawn["parent_thread_id"] ?? payload["parent_thread_id"]);
      // As an MCP server, Codex takes its prompts from another agent.
      const isSubagent =
        Boolean(subagent ?? internal) || payload["thread_source"] === "subagent" || payload["source"] === "mcp";
      return { id: textOf(payload["id"]), folder: textOf(payload["cwd"]), isSubagent, parent };
    }
    if (/^(?:response_item|event_msg|turn_context)$/.test(type) && "payload" in line)
      return { folder: textOf(payload["cwd"]) };
    if ("instructions" in line && "timestamp" in line && type === "") return { id: textOf(line["id"]) };
    if ("record_type" in line) return {};
    if (type !== "message" || !objectsOf(line["content"]).some((part) => part["type"] === "input_text"))
      return undefined;
    const context = /^<environment_context>\s*(?:<cwd>|Current working directory: )([^<\n]+)/;
    return { folder: context.exec(allText(line["content"]))?.[1] };
  },
  reader: (unknown) => new CodexReader(unknown),
};

class CodexReader implements Reader {
  readonly #calls = new OpenCalls();
  /** The texts of `user` items since the model last wrote, and the texts that the screen showed as typed. */
  #given: string[] = [];
  #typed: string[] = [];
  #notesTyping = false;

  constructor(private readonly unknown: CountUnknown) {}

  read(line: JsonObject): AgentEvent[] {
    const type = textOf(line["type"]);
    const payload = objectOf(line["payload"]);
    if (type === "response_item") return this.#item(payload, timeOf(line["timestamp"]));
    if (type === "event_msg") return this.#event(payload);
    if (type === "compacted")
      return [...this.end(), ...saw("a summary of the conversation", textOf(payload["message"]))];
    if (type === "inter_agent_communication")
      return [...this.end(), ...saw("another agent's message", allText(payload["content"]))];
    if (type === "" && ("record_type" in line || "instructions" in line)) return [];
    return this.#item(line, undefined);
  }

  /** Once a rollout shows that it notes what was typed, any other `user` item is the agent's. */
  end(): AgentEvent[] {
    const typed = this.#typed.splice(0);
    const events = this.#given.splice(0).flatMap((text) => {
      const index = typed.findIndex((each) => each.trim() === text.trim());
      if (index >= 0) typed.splice(index, 1);
      const mayBeTyped = index >= 0 || !this.#notesTyping || text.startsWith("<user_shell_command>");
      return mayBeTyped ? eventsOfUserText(text) : eventsOfAgentText("the agent's note", text);
    });
    return [...events, ...typed.flatMap(eventsOfUserText)];
  }

  #event(event: JsonObject): AgentEvent[] {
    const item = objectOf(event["item"]);
    const isItem = event["type"] === "item_completed" && item["type"] === "UserMessage";
    if (!isItem && event["type"] !== "user_message") return [];
    this.#notesTyping = true;
    const texts = isItem ? textsOf(item["content"]) : [textOf(event["message"])];
    this.#typed.push(...texts.filter((text) => !this.#typed.includes(text)));
    return [];
  }

  #item(item: JsonObject, at: number | undefined): AgentEvent[] {
    const type = textOf(item["type"]);
    const id = textOf(item["call_id"] ?? item["id"]);
    if (BOOKKEEPING.has(type)) return [];
    if (type === "message") return this.#message(textOf(item["role"]), textsOf(item["content"]));
    if (type === "agent_message") return [...this.end(), ...saw("another agent's message", allText(item["content"]))];
    if (type.endsWith("_call")) return [...this.end(), ...this.#calls.called({ id, ...callOf(type, item) }, at)];
    if (!type.endsWith("_output")) return this.unknown(type);
    const output = item["output"] ?? item["result"] ?? item["tools"] ?? "";
    const failed =
      objectOf(output)["success"] === false || FAILED.test(textOf(output)) || FAILED_AS_JSON.test(textOf(output));
    return [...this.end(), ...this.#calls.answered(id, output, failed)];
  }

  #message(role: string, texts: string[]): AgentEvent[] {
    if (role === "assistant") return this.end();
    if (role !== "user")
      return texts.flatMap((text) => (FIXED.test(text) ? [] : eventsOfAgentText("the agent's note", text)));
    this.#given.push(...texts);
    return [];
  }
}

function callOf(type: string, item: JsonObject): AgentCall {
  // The provider's own tools have no name but their type, such as `web_search_call` or `local_shell_call`.
  const tool = textOf(item["name"]) || type.replace(/_call$/, "");
  const given = type === "custom_tool_call" ? (item["input"] ?? "") : argumentsOf(item["arguments"] ?? item["action"]);
  const server = /^mcp__(.+?)(?:__)?$/.exec(textOf(item["namespace"]))?.[1];
  if (server === undefined) return { tool, arguments: given };
  // Joined as Codex joins them for a hook, so that a server's `shell` is not taken for the agent's.
  return { tool: `mcp__${server}__${tool}`, mcp: { server, tool }, arguments: given };
}

function textsOf(content: Json | undefined): string[] {
  if (!Array.isArray(content)) return [textOf(content)];
  return content.map((part) => textOf(isJsonObject(part) ? part["text"] : part)).filter((text) => text !== "");
}
