// Copilot CLI's events.jsonl. A call comes twice: as the model's request, and as it starts, when its server is named.
import type { JsonObject } from "../../util/json.js";
import type { AgentCall, AgentEvent } from "../agent-event.js";
import { allText, objectOf, objectsOf, textOf } from "../loose-json.js";
import { eventsOfAgentText, eventsOfUserText, said, saw } from "../typed-by-person.js";
import { OpenCalls } from "./calls.js";
import { argumentsOf, timeOf, type CountUnknown, type Format, type Reader } from "./format.js";

const BOOKKEEPING =
  /^(?:abort$|(?:session|assistant|hook|permission|subagent|model|pending_messages|elicitation|external_tool)\.|tool\.execution_(?:progress|partial_result)$)/;

export const copilot: Format = {
  agent: "copilot",
  headOf(line) {
    if (!/^(?:session|user|assistant|tool)\.\w+$/.test(textOf(line["type"])) || !("data" in line)) return undefined;
    const data = objectOf(line["data"]);
    return { id: textOf(data["sessionId"]), folder: textOf(objectOf(data["context"])["cwd"]) };
  },
  reader: (unknown) => new CopilotReader(unknown),
};

class CopilotReader implements Reader {
  readonly #calls = new OpenCalls();
  /** In the model's order. One that is refused or cut short never starts. */
  #requested: { call: AgentCall; at: number | undefined }[] = [];
  readonly #runByUser = new Set<string>();

  constructor(private readonly unknown: CountUnknown) {}

  read(line: JsonObject): AgentEvent[] {
    const type = textOf(line["type"]);
    const data = objectOf(line["data"]);
    const id = textOf(data["toolCallId"]);
    const at = timeOf(line["timestamp"]);
    switch (type) {
      case "user.message":
        return [...this.end(), ...userMessage(data, Boolean(line["agentId"] ?? data["parentToolCallId"]))];
      case "assistant.message": {
        const earlier = this.end();
        const calls = objectsOf(data["toolRequests"]).map(callOf);
        this.#requested = calls.filter((call) => !this.#calls.get(call.id ?? "")).map((call) => ({ call, at }));
        return earlier;
      }
      case "tool.user_requested":
        this.#runByUser.add(id);
        return said(textOf(objectOf(data["arguments"])["command"]));
      case "tool.execution_start": {
        if (this.#runByUser.has(id) || this.#calls.get(id)) return [];
        const request = this.#requested.find(({ call }) => call.id === id);
        if (!request) return this.#calls.called(callOf(data), at);
        request.call = { ...callOf(data), ...request.call };
        return this.#release(id);
      }
      case "tool.execution_complete": {
        const output =
          objectOf(data["result"])["content"] ?? objectOf(data["error"])["message"] ?? data["result"] ?? "";
        if (this.#runByUser.delete(id)) return saw("a command's output", allText(output));
        return [...this.#release(id), ...this.#calls.answered(id, output, data["success"] === false)];
      }
      case "session.compaction_complete":
        return saw("a summary of the conversation", textOf(data["summaryContent"]));
      case "system.notification":
        return saw("a task's notification", textOf(data["content"]));
      case "skill.invoked":
        return saw("a skill", textOf(data["content"]));
      case "hook.end":
        return saw("a hook's output", textOf(objectOf(data["output"])["additionalContext"]));
      case "system.message":
        return saw("the project's instructions", instructionsIn(textOf(data["content"])));
      default:
        return BOOKKEEPING.test(type) ? [] : this.unknown(type);
    }
  }

  end(): AgentEvent[] {
    return this.#requested.splice(0).flatMap(({ call, at }) => this.#calls.called(call, at));
  }

  /** This request, and those before it. */
  #release(id: string): AgentEvent[] {
    const count = this.#requested.findIndex(({ call }) => call.id === id) + 1;
    return this.#requested.splice(0, count).flatMap(({ call, at }) => this.#calls.called(call, at));
  }
}

function callOf(data: JsonObject): AgentCall {
  const [server, tool] = [textOf(data["mcpServerName"]), textOf(data["mcpToolName"])];
  return {
    id: textOf(data["toolCallId"]),
    tool: textOf(data["toolName"] ?? data["name"]),
    ...(server && tool && { mcp: { server, tool } }),
    arguments: argumentsOf(data["arguments"]),
  };
}

/** `content` is the message as it was sent, and `transformedContent` is what the model got. */
function userMessage(data: JsonObject, isToSubagent: boolean): AgentEvent[] {
  const [content, given] = [textOf(data["content"]), textOf(data["transformedContent"])];
  const isTyped = !isToSubagent && ["", "user"].includes(textOf(data["source"])) && !data["isAutopilotContinuation"];
  const source = isToSubagent ? "another agent's message" : "the agent's note";
  const attached = objectsOf(data["attachments"]).filter((each) => each["type"] !== "blob");
  return [
    ...(isTyped ? eventsOfUserText(content) : eventsOfAgentText(source, content)),
    ...eventsOfAgentText("the agent's note", `\n${given}\n`.replace(`\n${content}\n`, "\n").trim()),
    ...saw("an attached file", allText(attached)),
  ];
}

/** The project's instruction files are in the middle of the fixed prompt. */
function instructionsIn(prompt: string): string {
  const start = prompt.indexOf("<custom_instruction>");
  return start < 0 ? "" : prompt.slice(start, Math.max(prompt.lastIndexOf("</custom_instruction>"), start));
}
