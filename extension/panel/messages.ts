// Everything that the extension and the Calls panel say to each other.
import type { CallRecord, Place } from "../../sandbox/gate/record.js";
import type { CallRow } from "../../sandbox/gate/row.js";

export interface SandboxStatus {
  state: "stopped" | "starting" | "running" | "crashed";
  /** Why it crashed, or what is wrong with the configuration while the last good one stays in force. */
  problem: string | null;
}

export interface CallDetail {
  record: CallRecord;
  /** The exact text that the intent hash is of. */
  canonicalIntent: string | null;
}

export type ToPanel =
  /** Forget every row. Sent first after `ready`, and when the history is cleared or replaced. */
  | { type: "reset" }
  /** New rows, oldest first. A row with a known id replaces the earlier one in its place. */
  | { type: "rows"; rows: CallRow[] }
  /** The answer to `load`. Null if the record can no longer be read. */
  | { type: "detail"; id: string; detail: CallDetail | null }
  /** Select this call and scroll to it. */
  | { type: "reveal"; id: string }
  | { type: "status"; status: SandboxStatus };

export type FromPanel =
  | { type: "ready" }
  | { type: "load"; id: string }
  | { type: "copy"; text: string }
  | { type: "open"; place: Place }
  | { type: "command"; command: "replay" | "restart" | "showLog" };
