// Claude Code's JSON Lines. A `progress` line repeats a subagent's calls, which are read from the subagent's own file.
import type { Json, JsonObject } from "../../util/json.js";
import type { AgentEvent } from "../agent-event.js";
import { allText, objectOf, objectsOf, textOf } from "../loose-json.js";
import { eventsOfAgentText, eventsOfUserText, saw } from "../typed-by-person.js";
import { firstTimes, OpenCalls } from "./calls.js";
import { agentSourceOf, eventsOfAttachment, MessageQueue, typedInResult } from "./claude-typed.js";
import { argumentsOf, timeOf, wordsOf, type CountUnknown, type Format, type Reader } from "./format.js";

/** Lines that the model never reads. */
const BOOKKEEPING = wordsOf(`
  progress summary file-history-snapshot file-history-delta attribution-snapshot last-prompt custom-title ai-title tag
  agent-name agent-color agent-setting mode permission-mode pr-link worktree-state task-summary speculation-accept
  content-replacement bridge-session cost-state atis-latch relocated result rate_limit_event stream_event
  api-request api-request-blob api-request-route api-request-shape tools-used call-started frame-link continued-in
  fork-context-ref session-owner`);
const ABOUT_MESSAGES = wordsOf("system attachment queue-operation");
const PROSE = wordsOf("text thinking redacted_thinking fallback");
/** A prompt that the model gives these comes back later with the role `user`. */
const SCHEDULERS = wordsOf("CronCreate ScheduleWakeup");

export const claude: Format = {
  agent: "claude",
  headOf(line) {
    const id = textOf(line["sessionId"] ?? line["session_id"]);
    const isMessage = /^(?:user|assistant)$/.test(textOf(line["type"])) && "content" in objectOf(line["message"]);
    const isKnown = BOOKKEEPING.has(textOf(line["type"])) || ABOUT_MESSAGES.has(textOf(line["type"]));
    if (!isMessage && !(isKnown && (id || "leafUuid" in line))) return undefined;
    const folder = textOf(line["cwd"]);
    if (line["isSidechain"] !== true) return { id, folder, isSubagent: folder || isMessage ? false : undefined };
    // Before subagents had files and ids, a conversation could start with the lines of one.
    return "agentId" in line ? { id: textOf(line["agentId"]), folder, isSubagent: true, parent: id } : { id, folder };
  },
  reader: (unknown) => new ClaudeReader(unknown),
};

class ClaudeReader implements Reader {
  readonly #calls = new OpenCalls();
  readonly #queue = new MessageQueue();
  /** A resumed conversation can repeat its earlier lines. */
  readonly #isNew = firstTimes();
  readonly #scheduled = new Set<string>();
  /** A command that the model ran is written just like one that a person typed. */
  #modelRanCommand = false;

  constructor(private readonly unknown: CountUnknown) {}

  read(line: JsonObject): AgentEvent[] {
    const type = textOf(line["type"]);
    const blocks = blocksOf(objectOf(line["message"])["content"]);
    switch (type) {
      case "assistant":
        this.#modelRanCommand &&= blocks.some((block) => block["type"] === "tool_use");
        return [...this.#queue.delivered(), ...blocks.flatMap((block) => this.#assistantBlock(line, block))];
      case "user":
        if (line["uuid"] && !this.#isNew(line["uuid"], line["message"])) return [];
        return this.#user(line, blocks);
      case "attachment": {
        this.#queue.close();
        const attachment = objectOf(line["attachment"]);
        if (line["uuid"] && !this.#isNew(line["uuid"], attachment)) return [];
        if (attachment["type"] !== "queued_command") return eventsOfAttachment(attachment);
        return this.#user({ ...line, ...attachment }, blocksOf(attachment["prompt"]));
      }
      case "queue-operation":
        return this.#queue.read(line);
      case "system":
        return line["subtype"] === "local_command" ? this.#user(line, blocksOf(line["content"])) : [];
      default:
        return BOOKKEEPING.has(type) ? [] : this.unknown(type);
    }
  }

  #assistantBlock(line: JsonObject, block: JsonObject): AgentEvent[] {
    const type = textOf(block["type"]);
    if (type.endsWith("_tool_result")) return this.#result(line, block);
    if (!type.endsWith("tool_use")) return PROSE.has(type) ? [] : this.unknown(`assistant/${type}`);
    const [id, tool, server] = [textOf(block["id"]), textOf(block["name"]), textOf(block["server_name"])];
    const input = argumentsOf(block["input"]);
    if (id && !this.#isNew(objectOf(line["message"])["id"], id, tool, input)) return [];
    if (SCHEDULERS.has(tool)) this.#scheduled.add(textOf(objectOf(input)["prompt"]).trim());
    if (tool === "Skill" || tool === "SlashCommand") this.#modelRanCommand = true;
    const call = { id, tool, ...(server && { mcp: { server, tool } }), arguments: input };
    return this.#calls.called(call, timeOf(line["timestamp"]));
  }

  #result(line: JsonObject, block: JsonObject): AgentEvent[] {
    const id = textOf(block["tool_use_id"]);
    const call = this.#calls.get(id);
    const events = this.#calls.answered(id, block["content"] ?? "", block["is_error"] === true);
    return call && line["isSidechain"] !== true ? [...events, ...typedInResult(call, line, block)] : events;
  }

  #user(line: JsonObject, blocks: JsonObject[]): AgentEvent[] {
    const hasResult = blocks.some((block) => block["type"] === "tool_result");
    const source = agentSourceOf(line) ?? (hasResult ? "the agent's note" : undefined);
    return blocks.flatMap((block) => {
      if (block["type"] === "tool_result") return this.#result(line, block);
      if (block["type"] !== "text") return saw("an attached file", allText(block));
      const text = textOf(block["text"]);
      if (source) return eventsOfAgentText(source, text);
      if (this.#scheduled.has(text.trim())) return saw("a prompt that the agent scheduled", text);
      if (this.#modelRanCommand && text.trimStart().startsWith("<command-")) return saw("a skill", text);
      return eventsOfUserText(text);
    });
  }
}

function blocksOf(content: Json | undefined): JsonObject[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : objectsOf(content);
}
