// Agents put much into a message with the role `user` that no person typed. Trusting it would launder it into `user`.
import type { AgentEvent } from "./agent-event.js";
import { own } from "../util/json.js";

/** Tags that an agent puts before or after what a person typed, and what they hold. */
const CONTEXT_TAGS: Record<string, string> = {
  "system-reminder": "a system reminder",
  system_reminder: "a system reminder",
  reminder: "a system reminder",
  current_datetime: "environment context",
  environment_context: "environment context",
  session_context: "environment context",
  ide_opened_file: "the editor's context",
  ide_selection: "the editor's context",
  ide_diagnostics: "the editor's context",
  attachments: "an attached file",
  tagged_files: "an attached file",
  pasted_content: "pasted text",
  stdin: "piped text",
  hook_context: "a hook's output",
  "user-prompt-submit-hook": "a hook's output",
  "session-start-hook": "a hook's output",
  user_instructions: "the project's instructions",
};

/** Tags of a message that is the agent's own, as are the words around them. */
const MESSAGE_TAGS: Record<string, string> = {
  "task-notification": "a task's notification",
  "bash-notification": "a task's notification",
  "agent-notification": "a task's notification",
  system_notification: "a task's notification",
  background_output: "a task's notification",
  subagent_notification: "another agent's message",
  "teammate-message": "another agent's message",
  "agent-message": "another agent's message",
  "cross-session-message": "another agent's message",
  "bash-stdout": "a command's output",
  "bash-stderr": "a command's output",
  "local-command-stdout": "a command's output",
  "local-command-stderr": "a command's output",
  "local-command-caveat": "the agent's note",
  turn_aborted: "the agent's note",
  hook_prompt: "a hook's output",
  state_snapshot: "a summary of the conversation",
  "skill-context": "a skill",
};

/** How the agents' own messages start. The first that fits names the source. */
const OPENINGS: [RegExp, string][] = [
  [/^This session is being continued from a previous conversation/, "a summary of the conversation"],
  [/^Another language model started to solve this problem/, "a summary of the conversation"],
  [/^You were originally given instructions from a user over one or more turns/, "a summary of the conversation"],
  [/^Recent conversation history:/, "a summary of the conversation"],
  [/^# AGENTS\.md instructions/, "the project's instructions"],
  [/^This is the Gemini CLI\. We are setting up the context/, "environment context"],
  [/^Here is (?:the|a summary of changes in the) user's editor context/, "the editor's context"],
  [/^(?:Base directory for this skill:|<skill>)/, "a skill"],
  [/^[A-Z][a-z]+[\w:]* hook (?:feedback:|additional context:|success:|blocking error from)/, "a hook's output"],
  [/^Implement the following plan:[^]*details from before exiting plan mode/, "the agent's plan"],
  [/^A previous agent produced the plan below/, "the agent's plan"],
  [/^(?:<channel source=|Another Claude session sent a message)/, "another agent's message"],
  [/^(?:\[Request interrupted by user|Caveat: The messages below were generated|\[Image: )/, "the agent's note"],
  [/^(?:\[SYSTEM NOTIFICATION|<(?:tick|heartbeat)>|<\/?image\b[^<>]*>$)/, "the agent's note"],
  [/^System: (?:Please continue|Potential loop)|^Continue from where you left off\.$/, "the agent's note"],
  [/^The coordinator sent a message while you were working/, "the agent's note"],
];

/** A `!` command comes before its output, so the first end of it is the true one. */
const SHELL_COMMANDS = [
  /^<bash-input>([^]*?)<\/bash-input>/,
  /^<user_shell_command>\s*<command>([^]*?)<\/command>/,
  /^I ran the following shell command:\n```sh\n([^]*?)\n```/,
];
/** Gemini CLI puts what is typed in mid-turn on one line. */
const STEERING = /^User steering update:\n<user_input>\n(.*)\n<\/user_input>\n/;
const SLASH_COMMAND =
  /^(?:<command-message>[^<]*<\/command-message>\s*)?<command-name>([^<]*)<\/command-name>\s*(?:<command-message>[^<]*<\/command-message>\s*)?(?:<command-args>([^]*?)<\/command-args>)?/;
const EDITOR_CONTEXT = /^# (?:Context from my IDE setup|Files mentioned by the user|Selected text|In app browser):/;
const EDITOR_REQUEST = /^## My request(?: for Codex)?:/gm;
const ATTACHED_FILES = "--- Content from referenced files ---";

const namesOf = (tags: object): string => Object.keys(tags).join("|");
const opening = (tags: object): RegExp => new RegExp(`<(${namesOf(tags)})(?=[\\s>])`, "g");
const CONTEXT_START = opening(CONTEXT_TAGS);
const MESSAGE_START = opening(MESSAGE_TAGS);
const CONTEXT_END = new RegExp(`</(?:${namesOf(CONTEXT_TAGS)})(?: id="[^"<>]*")?>`, "g");
/** Agents add tags with every version. Their names have a dash or an underscore, which HTML's own have not. */
const OTHER_START = /^<[a-z][a-z\d]*[-_][\w-]*[\s>]/i;
const OTHER_END = /<\/[a-z][a-z\d]*[-_][\w-]*>$/i;

/** Splits the text of a `user` message into what a person typed and what the agent added. In doubt it is the agent's. */
export function eventsOfUserText(whole: string): AgentEvent[] {
  const text = whole.trim();
  const source = OPENINGS.find(([start]) => start.test(text))?.[1];
  if (source) return saw(source, text);
  return typedCommand(text) ?? requestFromEditor(text) ?? besideAttachedFiles(text);
}

export function said(text: string): AgentEvent[] {
  return text.trim() === "" ? [] : [{ type: "said", text: text.trim() }];
}

export function saw(source: string, text: string): AgentEvent[] {
  return text.trim() === "" ? [] : [{ type: "saw", source, text }];
}

/** For a message that is known not to be a person's. Its text may still tell better than `source` what it is. */
export function eventsOfAgentText(source: string, text: string): AgentEvent[] {
  const [first] = eventsOfUserText(text);
  return saw(first?.type === "saw" ? first.source : source, text);
}

function typedCommand(text: string): AgentEvent[] | undefined {
  const steering = STEERING.exec(text);
  if (steering) return said(steering[1] ?? "");
  const slash = SLASH_COMMAND.exec(text);
  if (slash) return [...said(`${slash[1]} ${slash[2] ?? ""}`), ...saw("a skill", text.slice(slash[0].length))];
  const shell = SHELL_COMMANDS.map((form) => form.exec(text)).find((match) => match !== null);
  return shell && [...said(shell[1] ?? ""), ...saw("a command's output", text.slice(shell[0].length))];
}

/** The request comes after the editor's context, so the last heading is the true one. */
function requestFromEditor(text: string): AgentEvent[] | undefined {
  if (!EDITOR_CONTEXT.test(text)) return undefined;
  const start = endOfLast(EDITOR_REQUEST, text) ?? text.length;
  return [...saw("the editor's context", text.slice(0, start)), ...besideTags(text.slice(start).trim())];
}

function besideAttachedFiles(text: string): AgentEvent[] {
  const start = text.indexOf(ATTACHED_FILES);
  if (start < 0) return besideTags(text);
  if ((firstTag(MESSAGE_START, text)?.index ?? Infinity) < start) return besideTags(text);
  // Inside a wrapper the heading could be forged, to cut the text short after a forged closing tag.
  const end = Math.min(start, firstTag(CONTEXT_START, text)?.index ?? Infinity);
  return [...besideTags(text.slice(0, end)), ...saw("an attached file", text.slice(end))];
}

/** All from the first opening tag to the last closing one is wrapped, since what is inside can hold any tag. */
function besideTags(text: string): AgentEvent[] {
  const context = firstTag(CONTEXT_START, text);
  const message = firstTag(MESSAGE_START, text);
  if (message && (!context || message.index < context.index)) return saw(own(MESSAGE_TAGS, message.name) ?? "", text);
  if (context?.index !== 0 && OTHER_START.test(text)) return saw("the agent's note", text);
  if (!context) return said(text);

  const last = text.includes(`</${context.name}`, context.index) ? endOfLast(CONTEXT_END, text) : undefined;
  const after = text.slice(last).trim();
  const isTyped =
    last !== undefined &&
    last > context.index &&
    !message &&
    !firstTag(CONTEXT_START, after) &&
    !OTHER_START.test(after) &&
    !OTHER_END.test(after) &&
    ![...OPENINGS.map(([start]) => start), ...SHELL_COMMANDS, EDITOR_CONTEXT].some((start) => start.test(after));
  const end = isTyped ? last : text.length;
  return [
    ...said(text.slice(0, context.index)),
    ...saw(own(CONTEXT_TAGS, context.name) ?? "", text.slice(context.index, end)),
    ...said(text.slice(end)),
  ];
}

/** A person who only mentions a tag does so within a sentence, and does not close it. */
function firstTag(start: RegExp, text: string): { name: string; index: number } | undefined {
  const mentioned = new Set<string>();
  for (const { 1: name = "", index } of text.matchAll(start)) {
    if (index === 0 || text[index - 1] === "\n" || text[index - 1] === ">") return { name, index };
    if (!mentioned.has(name) && text.includes(`</${name}`, index)) return { name, index };
    mentioned.add(name);
  }
  return undefined;
}

function endOfLast(pattern: RegExp, text: string): number | undefined {
  let end: number | undefined;
  for (const match of text.matchAll(pattern)) end = match.index + match[0].length;
  return end;
}
