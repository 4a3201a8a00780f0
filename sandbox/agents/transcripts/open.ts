import { clip, messageOf, visible } from "../../util/text.js";
import { InputError } from "../../yaml/problem.js";
import type { AgentEvent } from "../agent-event.js";
import type { Agent } from "../names.js";
import { eventsOfAgentText } from "../typed-by-person.js";
import { readHead, type Opened } from "./head.js";
import { subagentsOf } from "./subagents.js";

export interface Transcript {
  file: string;
  format: Agent;
  id: string;
  /** The working folder that it records. */
  folder?: string;
  /** An agent wrote its prompts, so it has no `said`. */
  isSubagent: boolean;
  /** Reads the file from its start, each time that it is called. */
  events(): AsyncIterable<AgentEvent>;
  /** How often each kind of unknown or unreadable line came. It fills as `events` runs. The names are safe to print. */
  unknown: Map<string, number>;
  /** The files of the subagents that it started. */
  subagents: string[];
}

const MAX_UNKNOWN_NAMES = 50;
const CAUSES: Record<string, string> = { ENOENT: "There is no such file.", EACCES: "The file may not be read." };

/** Throws an `InputError` for a file that is no transcript. */
export async function openTranscript(file: string): Promise<Transcript> {
  const opened = await readHead(file).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(visible(`${file}: ${CAUSES[error.code ?? ""] ?? messageOf(error)}`));
  });
  const unknown = new Map<string, number>();
  return {
    file,
    format: opened.format.agent,
    id: opened.id,
    ...(opened.folder && { folder: opened.folder }),
    isSubagent: opened.isSubagent === true,
    events: () => eventsOf(opened, unknown),
    unknown,
    subagents: await subagentsOf(opened),
  };
}

export async function* eventsOf(opened: Opened, unknown: Map<string, number>): AsyncIterable<AgentEvent> {
  const count = (given: string): AgentEvent[] => {
    const shown = visible(clip(given || "a line without a type", 60));
    const name = unknown.has(shown) || unknown.size < MAX_UNKNOWN_NAMES ? shown : "other lines";
    unknown.set(name, (unknown.get(name) ?? 0) + 1);
    return [];
  };
  const attributed = (event: AgentEvent): AgentEvent[] =>
    opened.isSubagent && event.type === "said" ? eventsOfAgentText("another agent's message", event.text) : [event];

  unknown.clear();
  const reader = opened.format.reader(count);
  for await (const record of opened.records()) {
    let events: AgentEvent[];
    try {
      events = typeof record === "string" ? count(record) : reader.read(record);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      events = count("a line that is nested too deeply");
    }
    yield* events.flatMap(attributed);
  }
  yield* (reader.end?.() ?? []).flatMap(attributed);
}
