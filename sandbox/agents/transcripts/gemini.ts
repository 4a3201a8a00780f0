// Gemini CLI's chats: one JSON document, or JSON Lines that write a message again each time that it changes.
// Each thing is told as it first appears. Later lines shorten results and rewind, but cannot undo what was read or run.
import { isJsonObject, type Json, type JsonObject } from "../../util/json.js";
import type { AgentCall, AgentEvent } from "../agent-event.js";
import { allText, objectOf, objectsOf, textOf } from "../loose-json.js";
import { eventsOfAgentText, eventsOfUserText, saw } from "../typed-by-person.js";
import { answer, firstTimes, OpenCalls } from "./calls.js";
import { argumentsOf, timeOf, type CountUnknown, type Format, type Reader } from "./format.js";

const WORKSPACE = /^<session_context>[^]*?Workspace Directories:\**\s+- ([^\n]+)/;

export const gemini: Format = {
  agent: "gemini",
  headOf(record) {
    const [first = record] = objectsOf(record["messages"] ?? objectOf(record["$set"])["messages"]);
    const folder = first["type"] === "user" ? WORKSPACE.exec(allText(first["content"]))?.[1] : undefined;
    if ("sessionId" in record && ("projectHash" in record || "messages" in record))
      return { id: textOf(record["sessionId"]), folder, isSubagent: record["kind"] === "subagent" };
    return folder || first["type"] === "gemini" ? { folder } : undefined;
  },
  reader: (unknown) => new GeminiReader(unknown),
};

class GeminiReader implements Reader {
  readonly #calls = new OpenCalls();
  readonly #isNew = firstTimes();

  constructor(private readonly unknown: CountUnknown) {}

  read(record: JsonObject): AgentEvent[] {
    if ("$rewindTo" in record) return [];
    if ("$patch" in record) {
      const patch = objectOf(record["$patch"]);
      return [patch, ...objectsOf(patch["updates"])].flatMap((update) => this.#patch(update));
    }
    if ("type" in record || !("$set" in record || "sessionId" in record)) return this.#message(record);
    return objectsOf(record["messages"] ?? objectOf(record["$set"])["messages"]).flatMap((each) => this.#message(each));
  }

  #message(message: JsonObject): AgentEvent[] {
    const type = textOf(message["type"]);
    if (type === "user") return this.#user(message);
    if (type !== "gemini") return ["info", "warning", "error"].includes(type) ? [] : this.unknown(type);
    // The model made all of a message's calls before it read any result.
    const calls = objectsOf(message["toolCalls"]);
    const called = calls.map((call, index) => this.#call(message, call, index));
    const answered = calls.flatMap((call, index) => {
      const [first] = called[index] ?? [];
      if (call["id"] || first?.type !== "called" || !call["result"]) return this.#result(call);
      return [answer(first.call, call["result"], call["status"] === "error")];
    });
    return [...called.flat(), ...answered];
  }

  #call(message: JsonObject, record: JsonObject, index: number): AgentEvent[] {
    const call = callOf(record);
    const inMessage = this.#isNew("message", message["id"] ?? message["timestamp"], call.id || index);
    const inChat = !call.id || this.#isNew("call", call.id, call.tool, call.arguments);
    return inMessage && inChat ? this.#calls.called(call, timeOf(message["timestamp"] ?? record["timestamp"])) : [];
  }

  #result(record: JsonObject): AgentEvent[] {
    const id = textOf(record["id"]);
    if (!this.#calls.get(id) || record["result"] === undefined || record["result"] === null) return [];
    // A rewritten result holds the responses to all calls of its turn.
    const parts = partsOf(record["result"]);
    const mine = parts.filter((part) => (objectOf(part["functionResponse"])["id"] ?? id) === id);
    const output = mine.some((part) => "functionResponse" in part) ? mine : parts;
    for (const part of output) this.#isNew("text", textOf(part["text"]));
    const failed = output.some((part) => "error" in objectOf(objectOf(part["functionResponse"])["response"]));
    return this.#calls.answered(id, output, failed || record["status"] === "error" || record["status"] === "cancelled");
  }

  #user(message: JsonObject): AgentEvent[] {
    const parts = partsOf(message["content"]);
    if (parts.some((part) => "functionResponse" in part)) return this.#responses(parts);
    const text = allText(parts);
    if (!this.#isNew("user", message["id"] ?? message["timestamp"], text)) return [];
    // With `displayContent`, that is what was typed, and `content` is what the agent made of it.
    const typed = allText(partsOf(message["displayContent"]));
    if (typed === "") return eventsOfUserText(text);
    const added = text.startsWith(typed) ? text.slice(typed.length) : text;
    return [...eventsOfUserText(typed), ...eventsOfAgentText("an expanded prompt", added)];
  }

  #responses(parts: JsonObject[]): AgentEvent[] {
    return parts.flatMap((part) => {
      if ("functionResponse" in part)
        return this.#result({ id: objectOf(part["functionResponse"])["id"] ?? "", result: [part] });
      const text = textOf(part["text"]);
      return this.#isNew("text", text) ? saw("the agent's note", text) : [];
    });
  }

  #patch(update: JsonObject): AgentEvent[] {
    const parts = partsOf(update["content"]);
    const results = objectsOf(update["toolCalls"]).flatMap((call) => this.#result(call));
    return parts.some((part) => "functionResponse" in part) ? [...results, ...this.#responses(parts)] : results;
  }
}

function callOf(record: JsonObject): AgentCall {
  const [, tool, server] = /^(\S+) \((.+) MCP Server\)$/.exec(textOf(record["displayName"])) ?? [];
  return {
    id: textOf(record["id"]),
    tool: textOf(record["name"]),
    ...(server && tool && { mcp: { server, tool } }),
    arguments: argumentsOf(record["args"]),
  };
}

function partsOf(content: Json | undefined): JsonObject[] {
  return [content]
    .flat()
    .flatMap((part) => (typeof part === "string" ? [{ text: part }] : isJsonObject(part) ? [part] : []));
}
