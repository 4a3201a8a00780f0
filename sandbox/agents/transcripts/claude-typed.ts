// How Claude Code marks what no person typed, and the places outside a plain message where a person's words are.
import type { JsonObject } from "../../util/json.js";
import type { AgentCall, AgentEvent } from "../agent-event.js";
import { allText, objectOf, objectsOf, textOf } from "../loose-json.js";
import { eventsOfUserText, said, saw } from "../typed-by-person.js";
import { wordsOf } from "./format.js";

/** The agent's fixed listings and settings, and the model's own lists. */
const FIXED_ATTACHMENTS = wordsOf(`
  skill_listing agent_listing_delta deferred_tools_delta deferred_tools_record prompt_snapshot command_permissions
  todo todo_reminder task_reminder date date_change model token_usage total_tokens_reminder budget_usd output_style
  auto_mode auto_mode_exit plan_mode plan_mode_exit plan_mode_reentry hook_cancelled hook_non_blocking_error
  hook_system_message remote_session_change silent_turn_reminder`);
const ATTACHMENT_SOURCES: [RegExp, string][] = [
  [/hook/, "a hook's output"],
  [/memor|instructions$/, "the project's instructions"],
  [/_ide$|diagnostics/, "the editor's context"],
  [/^edited_/, "a file that changed"],
  [/file|directory|resource/, "an attached file"],
  [/skill/, "a skill"],
  [/^environment|session_context/, "environment context"],
];
/** Their errors come from the agent alone. Another tool could print a refusal of its own making. */
const REFUSABLE = wordsOf("Edit MultiEdit Write NotebookEdit ExitPlanMode");
const REFUSAL = /^The user doesn't want to proceed with this tool use\.[^\n]* the user said:\n([^]*)/;

/** What a `user` line is, if its own fields say that no person typed it. */
export function agentSourceOf(line: JsonObject): string | undefined {
  const origin = textOf(objectOf(line["origin"])["kind"] ?? line["origin"]);
  const mode = textOf(line["commandMode"]);
  if (line["isSidechain"] === true || line["parent_tool_use_id"]) return "another agent's message";
  if (line["isCompactSummary"] === true) return "a summary of the conversation";
  if (line["planContent"]) return "the agent's plan";
  if (line["sourceToolUseID"]) return "a skill";
  if (origin === "task-notification" || mode === "task-notification") return "a task's notification";
  if (origin !== "" && origin !== "human") return "another agent's message";
  if (line["scheduledTaskId"] || line["turnOrigin"] === "scheduled") return "a prompt that the agent scheduled";
  if (!["", "human", "sdk"].includes(textOf(line["turnOrigin"]))) return "the agent's note";
  const isMarked = ["isMeta", "isSynthetic", "isVisibleInTranscriptOnly"].some((mark) => line[mark] === true);
  const isTyped = !isMarked && line["promptSource"] !== "system" && ["", "prompt", "bash"].includes(mode);
  return isTyped ? undefined : "the agent's note";
}

/** A kind that is not known counts as read, since each version adds some. */
export function eventsOfAttachment(attachment: JsonObject): AgentEvent[] {
  const type = textOf(attachment["type"]);
  if (FIXED_ATTACHMENTS.has(type)) return [];
  const source = ATTACHMENT_SOURCES.find(([name]) => name.test(type))?.[1] ?? "the agent's note";
  return saw(source, allText(type === "hook_success" ? attachment["content"] : attachment));
}

/** The reason that a person gave for refusing a call, and answers that are none of the model's own options. */
export function typedInResult(call: AgentCall, line: JsonObject, result: JsonObject): AgentEvent[] {
  if (typeof line["userFeedback"] === "string") return eventsOfUserText(line["userFeedback"]);
  if (result["is_error"] === true && REFUSABLE.has(call.tool))
    return eventsOfUserText(REFUSAL.exec(allText(result["content"]))?.[1] ?? "");
  if (call.tool !== "AskUserQuestion") return [];
  const { questions, answers: prefilled } = objectOf(call.arguments);
  const labels = objectsOf(questions).flatMap(({ options }) => objectsOf(options).map(({ label }) => textOf(label)));
  const offered = [...labels, ...Object.values(objectOf(prefilled)).map(textOf)].filter((label) => label !== "");
  return Object.values(objectOf(objectOf(line["toolUseResult"])["answers"]))
    .map(textOf)
    .filter((text) => !offered.some((label) => `, ${text}, `.includes(`, ${label}, `)))
    .flatMap(said);
}

/** Older versions note a message that was typed in mid-turn only as it enters and leaves their queue. */
export class MessageQueue {
  #waiting: AgentEvent[][] = [];
  #removed: AgentEvent[] = [];
  #isClosed = false;

  read(line: JsonObject): AgentEvent[] {
    const operation = line["operation"];
    if (this.#isClosed) return [];
    if (operation === "enqueue") this.#waiting.push(eventsOfUserText(allText(line["content"])));
    else if (operation === "popAll") this.#waiting = [];
    else {
      // What a person typed goes first. After `dequeue` the message has a `user` line of its own.
      const typed = this.#waiting.findIndex((events) => events.some((event) => event.type === "said"));
      const [taken = []] = this.#waiting.splice(Math.max(typed, 0), 1);
      if (operation === "remove") this.#removed.push(...taken);
    }
    return [];
  }

  /** What the model was given since it last wrote. */
  delivered(): AgentEvent[] {
    return this.#removed.splice(0);
  }

  /** A version that writes attachments has one for each such message, which also says who sent it. */
  close(): void {
    [this.#isClosed, this.#waiting, this.#removed] = [true, [], []];
  }
}
