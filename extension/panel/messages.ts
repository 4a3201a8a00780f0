// Everything that the extension and the Calls panel say to each other.
import type { ChainState } from "../../sandbox/audit/reader.js";
import type { Result, ReviewState, ToolSummary } from "../../sandbox/editor/protocol.js";
import type { Suggestion } from "../../sandbox/fixes/suggestion.js";
import type { VerdictChange } from "../../sandbox/history/verdict-change.js";
import type { Flow } from "../../sandbox/record/flow.js";
import type { Leak } from "../../sandbox/record/leak.js";
import type { CallRecord, Place, Check } from "../../sandbox/record/record.js";
import type { CallRow } from "../../sandbox/record/row.js";
import type { SourceText } from "../../sandbox/record/source-text.js";
import type { JsonObject } from "../../sandbox/util/json.js";

export interface SandboxStatus {
  state: "stopped" | "starting" | "running" | "crashed";
  /** Why it crashed, or what is wrong with the configuration while the last good one stays in force. */
  problem: string | null;
  /** Live calls are logged, and none is stopped. */
  auditOnly?: boolean;
}

export type LiveTool = Pick<ToolSummary, "name" | "description" | "inputSchema" | "definitionChange">;

/** The live gate, as a person can act on it. Empty while the sandbox is not running. */
export interface LiveState {
  tools: LiveTool[];
  /** `userSaid` is the last message that was given for that client alone, if none for all has followed. */
  clients: { id: string; label: string; userSaid: string | null }[];
  /** The message for all clients, which those that connect later get too. */
  userSaid: string | null;
}

export type LiveForm = "userSaid" | "callTool" | "definition";

/** The log whose calls are shown. */
export interface LogStatus {
  source: "workspace" | "opened";
  file: string | null;
  /** Null until it has been checked. */
  chain: ChainState | null;
  /** Why the file cannot be read. */
  problem: string | null;
  /** Set if the log is made from a transcript. */
  review?: ReviewState;
}

/** What the configuration now in force makes of the recorded calls. */
export interface Rejudging {
  judged: number;
  skipped: number;
  changes: VerdictChange[];
}

export type CallAction = "approve" | "reject" | "reconcile" | "release";

export interface CallDetail {
  record: CallRecord;
  /** The exact text that the intent hash is of. */
  canonicalIntent: string | null;
  /** How long a request for approval still lasts, where real time ends it. */
  msLeft?: number | null;
  /** Why nothing can be done about the call from here, if that is so. */
  readOnly?: string | null;
  /** Why it can no longer be answered or settled, though it can be sent again. */
  obstacle?: string | null;
  /** For a call that was held for `private_data`. */
  leak?: Leak;
}

export type OfferedFix = Suggestion & { id: string };

/** The fixes for one call, narrowest first. */
export type Offer = Omit<Result<"suggestFixes">, "fixes"> & { fixes: OfferedFix[] };

export type ToPanel =
  /** Forget every row. Sent first after `ready`, and when the history is cleared or replaced. */
  | { type: "reset" }
  /** New rows, oldest first. A row with a known id replaces the earlier one in its place. */
  | { type: "rows"; rows: CallRow[] }
  /** The answer to `load`. Null if the record can no longer be read. */
  | { type: "detail"; id: string; detail: CallDetail | null }
  /** The answer to `loadSources`: one for each sighting of the argument. */
  | { type: "sources"; id: string; argument: string; sources: (SourceText | null)[] }
  /** The answer to `loadFlow`. Null if a record can no longer be read. */
  | { type: "flow"; id: string; flow: Flow | null }
  /** The answer to `resend`. If there is no problem, the new call is revealed next. */
  | { type: "resent"; id: string; problem: string | null }
  /** The answer to `loadFixes`. */
  | { type: "fixes"; id: string; offer: Offer | { problem: string } }
  /** The answer to `applyFix`. If there is no problem, the fix is saved and in force. */
  | { type: "fixApplied"; fixId: string; problem: string | null }
  /** Select this call, and ask for its fixes. */
  | { type: "openFixes"; id: string }
  /** An `act` was not done. One that was shows as a new row. */
  | { type: "refused"; id: string; reason: string }
  | { type: "log"; log: LogStatus }
  /** Select this call, mark its check and scroll to it, unless the person is deciding on another. */
  | { type: "reveal"; id: string; check?: Check["name"] }
  /** Null takes the list away. */
  | { type: "rejudged"; rejudging: Rejudging | null }
  | { type: "live"; live: LiveState }
  | { type: "openLiveForm"; form: LiveForm; tool?: string }
  | { type: "status"; status: SandboxStatus };

export type FromPanel =
  | { type: "ready" }
  | { type: "load"; id: string }
  | { type: "loadSources"; id: string; argument: string }
  /** Asks for the flow of the turn that ends with this call. */
  | { type: "loadFlow"; id: string }
  | { type: "debug"; id: string }
  /** `underOwn`: the workspace's configuration stands in for a replay's built-in one. */
  | { type: "resend"; id: string; arguments: JsonObject; underOwn?: boolean }
  | { type: "loadFixes"; id: string }
  | { type: "cancelFixes" }
  | { type: "applyFix"; fixId: string }
  | { type: "saveTurn"; id: string }
  | { type: "act"; id: string; action: CallAction }
  /** With no client it is for all. */
  | { type: "userSaid"; userSaid: string; clientId: string | null }
  | { type: "callTool"; tool: string; arguments: JsonObject }
  /** `definition` is the one that is shown, so that a later change is not accepted unseen. */
  | { type: "acceptDefinition"; tool: string; definition: JsonObject }
  | { type: "dismissChanges" }
  | { type: "copy"; text: string }
  | { type: "open"; place: Place }
  | {
      type: "command";
      command:
        | "replay"
        | "restart"
        | "showLog"
        | "showProblems"
        | "closeAuditLog"
        | "revealAuditLog"
        | "copyClientConfiguration"
        | "chooseMode"
        | "connectAgent"
        | "reviewLastConversation";
    };
