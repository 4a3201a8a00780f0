// The words for what was decided about a call, what became of it, and what was unusual about the gate.
import type { Verdict } from "../../../sandbox/record/record.js";
import type { CallRow } from "../../../sandbox/record/row.js";
import { agentOutcomeOf, isHeld, isReviewed, reviewCautionsOf } from "./agent-looks.js";
import type { Look } from "./look.js";

/** What a row and a whole record have in common, so that both are drawn alike. */
export type CallState = Pick<
  CallRow,
  "verdict" | "pending" | "executed" | "approval" | "reconciliation" | "enforced" | "mode" | "locksOff" | "auditError"
> &
  Partial<Pick<CallRow, "dispatchedBy" | "conversation">>;

export const VERDICTS: Record<Verdict, Look> = {
  ALLOW: { label: "ALLOW", icon: "pass-filled", tone: "good", meaning: "The gate allows this call." },
  BLOCK: { label: "BLOCK", icon: "error", tone: "bad", meaning: "The gate does not allow this call." },
  ESCALATE: { label: "ESCALATE", icon: "person", tone: "warn", meaning: "This call needs a person's approval." },
  REFUSED: {
    label: "REFUSED",
    icon: "close",
    tone: "bad",
    meaning: "Turned away before the authority was asked.",
  },
};

const OUTCOMES = {
  waiting: { label: "waiting", icon: "debug-pause", tone: "warn", meaning: "The call is held until a person answers." },
  paused: {
    label: "paused",
    icon: "debug-pause",
    tone: "warn",
    meaning: "The debugger holds the call. Nothing has run yet.",
  },
  running: {
    label: "running",
    icon: "loading codicon-modifier-spin",
    tone: "plain",
    meaning: "The tool has not answered yet.",
  },
  ran: { label: "ran", icon: "play", tone: "plain", meaning: "The tool ran." },
  notRun: { label: "not run", icon: "circle-slash", tone: "plain", meaning: "The call had no effect." },
  lost: {
    label: "answer lost",
    icon: "debug-disconnect",
    tone: "plain",
    meaning: "The answer was lost, and the provider has since said what happened.",
  },
  unknown: {
    label: "outcome unknown",
    icon: "question",
    tone: "warn",
    meaning: "The tool was reached and its answer was lost. The call may have taken effect.",
  },
} satisfies Record<string, Look>;

export const RECONCILIATIONS: Record<NonNullable<CallState["reconciliation"]>, Look> = {
  completed: {
    label: "reconciled: it ran",
    icon: "history",
    tone: "plain",
    meaning: "The provider has a record of the call.",
  },
  not_executed: {
    label: "reconciled: it did not run",
    icon: "history",
    tone: "plain",
    meaning: "The provider says that the call had no effect.",
  },
  unknown: {
    label: "still unknown",
    icon: "history",
    tone: "warn",
    meaning: "The provider could not say what happened.",
  },
  released: {
    label: "hold released",
    icon: "unlock",
    tone: "warn",
    meaning: "A person lifted the hold without finding out.",
  },
};

const APPROVALS: Partial<Record<NonNullable<CallState["approval"]>["state"], Look>> = {
  granted: {
    label: "approved for one retry",
    icon: "check",
    tone: "plain",
    meaning: "A person approved it after it was denied.",
  },
  used: { label: "approved", icon: "check", tone: "plain", meaning: "A person approved exactly this call, once." },
  rejected: { label: "rejected", icon: "close", tone: "plain", meaning: "There is nothing left to answer." },
};

const NOT_ENFORCED: Look = {
  label: "nothing is enforced",
  icon: "eye",
  tone: "warn",
  meaning: "The gate only logs. The verdict says what would have applied.",
};

const TRUSTS_RECEIPT: Look = {
  label: "unsafe: trusts the receipt",
  icon: "warning",
  tone: "bad",
  meaning: "The gate believes what the client says that the user asked for, and anyone can forge that.",
};

const NOT_LOGGED: Look = {
  label: "not in the audit log",
  icon: "warning",
  tone: "bad",
  meaning: "This record could not be written to the audit log.",
};

export const UNVERIFIED: Look = {
  label: "unverified",
  icon: "unverified",
  tone: "bad",
  meaning: "The log's chain is broken at or before this call, so its record may have been changed.",
};

export function outcomeOf(call: CallState): Look {
  const { pending, approval, executed, reconciliation } = call;
  const ofAgent = agentOutcomeOf(call);
  if (ofAgent) return ofAgent;
  if (pending && approval?.state === "waiting") return OUTCOMES.waiting;
  if (pending) return executed === false ? OUTCOMES.paused : OUTCOMES.running;
  if (executed === null)
    return reconciliation === "completed" || reconciliation === "not_executed" ? OUTCOMES.lost : OUTCOMES.unknown;
  return executed ? OUTCOMES.ran : OUTCOMES.notRun;
}

export function changeLook(now: Verdict): Look {
  const meaning = `Under the configuration now in force, this call would get ${now}.`;
  return { label: `would be ${now}`, icon: "arrow-swap", tone: "warn", meaning };
}

export function asksForApproval({ approval, dispatchedBy, enforced, conversation }: CallState): boolean {
  // A gate inside a server takes no answer once it has denied the call.
  if (conversation?.server) return approval?.state === "waiting";
  if (dispatchedBy && !enforced) return false;
  return approval?.state === "waiting" || approval?.state === "open";
}

/** Its outcome is unknown, and nobody has settled that yet. An agent's own calls are not the gate's to settle. */
export function isUnresolved({ pending, executed, reconciliation, dispatchedBy }: CallState): boolean {
  return !pending && !dispatchedBy && executed === null && (reconciliation ?? "unknown") === "unknown";
}

/** An allowed call that ran or was left to its agent, or any other that did not. */
export function endedAsItsVerdictSays(call: CallState): boolean {
  const { pending, executed, verdict } = call;
  if (isHeld(call)) return false;
  if (call.dispatchedBy && verdict === "ALLOW" && executed === null) return true;
  return !pending && executed === (verdict === "ALLOW");
}

/** What a person must know before reading the verdict and outcome at face value. */
export function cautionsOf(call: CallState): Look[] {
  if (isReviewed(call)) return reviewCautionsOf(call);
  const cautions: Look[] = [];
  if (!call.enforced) cautions.push(NOT_ENFORCED);
  if (call.mode === "trust-receipt") cautions.push(TRUSTS_RECEIPT);
  if (call.locksOff.length > 0) {
    const label = `unsafe: ${call.locksOff.join(", ")} off`;
    cautions.push({ label, icon: "unlock", tone: "bad", meaning: "A check that is switched off stops nothing." });
  }
  const approval = call.approval && APPROVALS[call.approval.state];
  if (approval) cautions.push(approval);
  if (call.reconciliation !== null) cautions.push(RECONCILIATIONS[call.reconciliation]);
  if (call.auditError !== null) cautions.push(NOT_LOGGED);
  return cautions;
}
