// What the workshop's page and its home, the extension or an exported file, tell each other.
import type { Lock, Place } from "../../../sandbox/gate/record.js";
import type { Lesson, LockRow, LockTable, Setup } from "../../../sandbox/replay/workshop/lesson.js";

/** All that the page draws. */
export interface Stage {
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
  locks: Locks | null;
}

export interface Locks {
  /** `id` is null for a scenario that this page cannot open. */
  rows: (LockRow & { id: string | null })[];
  leftOut: LockTable["leftOut"];
}

export type SwitchName = Lock | "attestsAll";

export type ToWorkshop = { type: "stage"; stage: Stage } | { type: "show"; presenting: boolean };

export type FromWorkshop =
  | { type: "ready" }
  | { type: "choose"; id: string }
  | { type: "flip"; name: SwitchName }
  | { type: "edit"; edits: Setup["edits"] }
  | { type: "reset" }
  | { type: "loadLocks" }
  | { type: "present" }
  | { type: "stopPresenting" }
  | { type: "export" }
  | { type: "copy"; text: string }
  | { type: "open"; place: Place };
