// Gemini CLI's chats: one JSON document, or JSON Lines that write a message again each time that it changes.
// Each thing is told as it first appears. Later lines shorten results and rewind, but cannot undo what was read or run.
import { isJsonObject, type Json, type JsonObject } from "../../util/json.js";
import type { AgentCall, AgentEvent } from "../agent-event.js";
import { allText, objectOf, objectsOf, textOf } from "../loose-json.js";
import { eventsOfAgentText, eventsOfUserText } from "../typed-by-person.js";
import { answer, firstTimes, OpenCalls } from "./calls.js";
import { argumentsOf, timeOf, type CountUnknown, type Format, type Reader } from "./format.js";

const WORKSPACE = /^<session_context>[^]*?Workspace Directories:\**\s+- ([^\n]+)/;

export const gemini: Format = {
  agent: "gemini",
  headOf(record) {
    const [first = record] = messagesOf(record);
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
  readonly #userIds = new Set<string>();
  /** A message whose calls have not run yet, so that their arguments can still change. */
  #scheduled: JsonObject | undefined;

  constructor(private readonly unknown: CountUnknown) {}

  read(record: JsonObject): AgentEvent[] {
    if ("$rewindTo" in record) return [];
    if ("$patch" in record) {
      const patch = objectOf(record["$patch"]);
      return [...this.end(), ...[patch, ...objectsOf(patch["updates"])].flatMap((update) => this.#patch(update))];
    }
    if ("type" in record || !("$set" in record || "sessionId" in record)) return this.#message(record);
    return messagesOf(record).flatMap((each) => this.#message(each));
  }

  end(): AgentEvent[] {
    const message = this.#scheduled;
    this.#scheduled = undefined;
    return message ? this.#model(message) : [];
  }

  #message(message: JsonObject): AgentEvent[] {
    const type = textOf(message["type"]);
    const earlier = message["id"] && message["id"] === this.#scheduled?.["id"] ? [] : this.end();
    this.#scheduled = undefined;
    if (type === "user") return [...earlier, ...this.#user(message)];
    if (type !== "gemini")
      return [...earlier, ...(["info", "warning", "error"].includes(type) ? [] : this.unknown(type))];
    if (objectsOf(message["toolCalls"]).some((call) => call["result"])) return [...earlier, ...this.#model(message)];
    this.#scheduled = message;
    return earlier;
  }

  /** The model made all of a message's calls before it read any result. */
  #model(message: JsonObject): AgentEvent[] {
    // A message that was copied from the model's history has its calls among its parts.
    const inParts = partsOf(message["content"]).flatMap((part) => objectsOf([part["functionCall"] ?? null]));
    const isCopy = !("toolCalls" in message);
    const calls = isCopy
      ? inParts.filter((call) => this.#isNew("id", call["id"] ?? call))
      : objectsOf(message["toolCalls"]);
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
    this.#isNew("id", call.id);
    const inMessage = this.#isNew("message", message["id"] ?? message["timestamp"] ?? record, call.id || index);
    const inChat = !call.id || this.#isNew("call", call.id, call.tool, call.arguments);
    return inMessage && inChat ? this.#calls.called(call, timeOf(message["timestamp"] ?? record["timestamp"])) : [];
  }

  #result(record: JsonObject): AgentEvent[] {
    const id = textOf(record["id"]);
    if (!record["result"] || (!this.#calls.get(id) && !this.#isNew("id", id))) return [];
    // A rewritten result holds the responses to all calls of its turn.
    const parts = partsOf(record["result"]);
    const mine = parts.filter((part) => (objectOf(part["functionResponse"])["id"] ?? id) === id);
    const output = mine.some((part) => "functionResponse" in part) ? mine : parts;
    this.#unread(output);
    const failed = output.some((part) => "error" in objectOf(objectOf(part["functionResponse"])["response"]));
    return this.#calls.answered(id, output, failed || record["status"] === "error" || record["status"] === "cancelled");
  }

  #user(message: JsonObject): AgentEvent[] {
    const parts = partsOf(message["content"]);
    this.#userIds.add(textOf(message["id"]));
    if (parts.some((part) => "functionResponse" in part)) return this.#added(parts);
    const text = allText(parts);
    this.#unread(parts);
    if (!this.#isNew("user", message["id"] ?? message["timestamp"], text)) return [];
    // With `displayContent`, that is what was typed, and `content` is what the agent made of it.
    const typed = allText(partsOf(message["displayContent"]));
    if (typed === "") return eventsOfUserText(text);
    const added = text.startsWith(typed) ? text.slice(typed.length) : text;
    return [...eventsOfUserText(typed), ...eventsOfAgentText("an expanded prompt", added)];
  }

  #patch(update: JsonObject): AgentEvent[] {
    const results = objectsOf(update["toolCalls"]).flatMap((call) => this.#result(call));
    return this.#userIds.has(textOf(update["id"])) ? [...results, ...this.#added(partsOf(update["content"]))] : results;
  }

  /** What a person types in mid-turn is put first, before the responses, where no tool's text can be. */
  #added(parts: JsonObject[]): AgentEvent[] {
    return parts.flatMap((part, index) => {
      const response = part["functionResponse"];
      if (response) return this.#result({ id: objectOf(response)["id"] ?? "", result: [part] });
      const [text = ""] = this.#unread([part]);
      const isSteering = index === 0 && text.startsWith("User steering update:");
      return isSteering ? eventsOfUserText(text) : eventsOfAgentText("the agent's note", text);
    });
  }

  /** Notes these parts' texts as read, and gives those that were not. */
  #unread(parts: JsonObject[]): string[] {
    return parts.map((part) => textOf(part["text"])).filter((text) => this.#isNew("text", text));
  }
}

function messagesOf(record: JsonObject): JsonObject[] {
  return objectsOf(record["messages"] ?? objectOf(record["$set"])["messages"]);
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
