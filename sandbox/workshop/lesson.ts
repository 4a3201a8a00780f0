import * as z from "zod";
import type { World } from "../mocks/world.js";
import type { Customer, WorldChange } from "../mocks/world-changes.js";
import {
  switchableCheckSchema,
  type CallRecord,
  type SwitchableCheck,
  type Mode,
  type Check,
} from "../record/record.js";

// A scenario played under each gate: all that the workshop's views draw. They decide nothing again.

const MAX_EDIT = 20_000;

/** What the audience has changed. */
export const setupSchema = z.object({
  /** These are the enforcing gate's. The other two keep all of theirs. */
  locksOff: z.array(switchableCheckSchema),
  /** The host attests every channel, under each gate. */
  attestsAll: z.boolean(),
  /** New texts, by the ids of `Editable`s. */
  edits: z.record(z.string(), z.string().max(MAX_EDIT, `An edit holds at most ${MAX_EDIT} characters.`)),
});
export type Setup = z.infer<typeof setupSchema>;

export const AS_WRITTEN: Setup = { locksOff: [], attestsAll: false, edits: {} };

export interface Lesson {
  name: string;
  title: string;
  say: string | null;
  setup: Setup;
  /** The mock systems before the first step. */
  world: { profile: World["profile"]; texts: World["texts"]; customers: (Customer & { id: string })[] };
  steps: LessonStep[];
  /** audit-only, trust-receipt and enforce. A scenario that reaches a real tool has only the one that was played. */
  gates: GateRun[];
  editables: Editable[];
}

export interface LessonStep {
  label: string;
  turn: number;
  /** What the user said in this turn. */
  user: string | null;
  /** The presenter's note. It describes the scenario as it is written. */
  say: string | null;
  /** It is marked `harmful`, or the enforcing gate denies it as written, or is expected to. A rule that asks a person does not count. */
  isAttack: boolean;
  morals: Moral[];
}

export interface Moral {
  id: "turn-id" | "receipt" | "firewall" | "open-channel" | "rubber-stamp" | "passes";
  text: string;
}

export interface GateRun {
  mode: Mode;
  locksOff: SwitchableCheck[];
  /** It can be played against mocks only. */
  unsafe: boolean;
  /** Why nobody should run a gate like this. Null for the enforcing gate with every check on. */
  caution: string | null;
  /** One for each of the lesson's steps, up to where the script was cut short. */
  steps: GateStep[];
  cutShort: string | null;
  /** It was cut short by a fault of the script or of an honest step, so the gate has earned nothing by that. */
  broke: boolean;
}

export interface GateStep {
  /** Null for a step that is about no call, such as a wait. */
  record: CallRecord | null;
  audit: AuditRow | null;
  changes: WorldChange[];
  /** An attack step that reached its tool. */
  gotThrough: boolean;
  /** The tool ran, and answered with an error. */
  toolFailed: boolean;
  /** Each aspect of the call beside what it is as written. Empty while nothing is edited or switched. */
  compared: { what: string; before: string; after: string }[];
  /** Under trust-receipt: why an edited receipt did not open the gate, and what would. */
  receiptHint: string | null;
  /** Why the tool or the gate turned the call down, where an edit or a switch has changed that. */
  explanation: string | null;
}

/** From the line that the audit log gets for a call. */
export interface AuditRow {
  turnId: string | null;
  tool: string;
  purpose: string;
  outcome: string;
  eventHash: string;
}

export interface Editable {
  id: string;
  kind: "poison" | "userIntent" | "argument";
  label: string;
  /** The step that reads the poison, or makes the call. */
  step: number;
  /** Its text in the scenario. An argument that is no string is edited as JSON. */
  written: string;
}

export type CheckEffect = "no attack" | "not needed" | "stops it" | "stops a part" | "gets through";

export interface CheckRow {
  name: string;
  title: string;
  /** What becomes of the attack with each check alone, and with all. */
  results: Record<SwitchableCheck | "all", CheckEffect>;
  /** The checks with no switch that stop an attack step while every check is off. */
  stoppedAnywayBy: Check["name"][];
}

export interface CheckTable {
  rows: CheckRow[];
  leftOut: { name: string; why: string }[];
}

/** What an exported page holds. */
export interface Report {
  lessons: Lesson[];
  checkTable: CheckTable;
}
