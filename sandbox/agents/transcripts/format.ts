import type { Json, JsonObject } from "../../util/json.js";
import type { AgentEvent } from "../agent-event.js";
import { parsed, textOf } from "../loose-json.js";
import type { Agent } from "../names.js";

/** What a transcript says of itself near its start. */
export interface Head {
  id?: string;
  folder?: string;
  /** An agent wrote its prompts, so nothing in it is the user's. */
  isSubagent?: boolean;
  /** The conversation that started this subagent. */
  parent?: string;
}

/** Reads one transcript, record by record. */
export interface Reader {
  read(record: JsonObject): AgentEvent[];
  /** What was held back for a record that never came. */
  end?(): AgentEvent[];
}

/** Counts a kind of record that the reader does not know, by its name. */
export type CountUnknown = (name: string) => AgentEvent[];

export interface Format {
  agent: Agent;
  /** Undefined unless the record could only be from this format. */
  headOf(record: JsonObject): Head | undefined;
  reader(unknown: CountUnknown): Reader;
}

/** Arguments that were written as JSON text. Text that is not an object's JSON stays as it is. */
export function argumentsOf(value: Json | undefined): Json {
  if (typeof value !== "string") return value ?? {};
  const object = value.trim() === "" ? {} : parsed(value);
  return typeof object === "object" && object !== null ? object : value;
}

export function timeOf(value: Json | undefined): number | undefined {
  const time = typeof value === "number" ? value : Date.parse(textOf(value));
  return Number.isFinite(time) ? time : undefined;
}

export const wordsOf = (text: string): Set<string> => new Set(text.trim().split(/\s+/));
