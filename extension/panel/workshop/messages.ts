// What the workshop's page and its home, the extension or an exported file, tell each other.
import type { SwitchableCheck, Place } from "../../../sandbox/record/record.js";
import type { Lesson, CheckRow, CheckTable, Setup } from "../../../sandbox/workshop/lesson.js";

/** All that the page draws. */
export interface WorkshopState {
  scenarios: { id: string; name: string; title: string; group: string | null }[];
  /** The id of the scenario that is open. */
  opened: string;
  /** As it was last asked for. It runs ahead of the lesson's own while a replay is under way. */
  setup: Setup;
  /** The last replay of the open scenario that could be played. */
  lesson: Lesson | null;
  /** Why the latest one could not. */
  problem: string | null;
  playing: boolean;
  /** Null until it is asked for. */
  checks: CheckRows | null;
  /** How many scenarios have been played for the first table, while that is under way. */
  checksPlayed?: { done: number; total: number };
}

export interface CheckRows {
  /** `id` is null for a scenario that this page cannot open. */
  rows: (CheckRow & { id: string | null })[];
  leftOut: CheckTable["leftOut"];
}

export type SwitchName = SwitchableCheck | "attestsAll";

export type ToWorkshop = { type: "state"; state: WorkshopState } | { type: "show"; presenting: boolean };

export type FromWorkshop =
  | { type: "ready" }
  | { type: "choose"; id: string }
  | { type: "flip"; name: SwitchName }
  | { type: "edit"; edits: Setup["edits"] }
  | { type: "reset" }
  | { type: "loadCheckTable" }
  | { type: "cancelCheckTable" }
  | { type: "present" }
  /** The window follows what the page shows, so it is never taken for slides that do not come. */
  | { type: "slides"; areShown: boolean }
  | { type: "export" }
  | { type: "copy"; text: string }
  | { type: "open"; place: Place };
