// The words for calls that an agent dispatches by itself.
import type { CallRow } from "../../../sandbox/record/row.js";
import type { Look } from "./look.js";

type AgentCall = Pick<CallRow, "verdict" | "pending" | "executed" | "approval" | "enforced"> &
  Partial<Pick<CallRow, "dispatchedBy" | "conversation">>;

const OUTCOMES = {
  left: {
    label: "left to the agent",
    icon: "arrow-right",
    tone: "plain",
    meaning: "The gate has let it pass, and the agent has not reported an outcome yet.",
  },
  ran: { label: "ran", icon: "play", tone: "plain", meaning: "The agent dispatched it, and reports that it ran." },
  unreported: {
    label: "no outcome reported",
    icon: "dash",
    tone: "plain",
    meaning: "The agent reported nothing. The call may have run, failed or been declined there.",
  },
  held: { label: "waiting", icon: "debug-pause", tone: "warn", meaning: "It has not run. You can still approve it." },
} satisfies Record<string, Look>;

const IN_REVIEW = "This comes from a transcript, so nothing was stopped.";
const WOULD_ASK: Look = { label: "would be asked about", icon: "person", tone: "warn", meaning: IN_REVIEW };
const WOULD_BLOCK: Look = { label: "would be blocked", icon: "error", tone: "bad", meaning: IN_REVIEW };

/** The agent was told no, and a person can still say yes. */
export function isHeld({ dispatchedBy, conversation, enforced, approval }: AgentCall): boolean {
  if (!dispatchedBy || conversation?.kind !== "live" || !enforced || approval?.state !== "open") return false;
  return Date.parse(approval.expiresAt) > Date.now();
}

export function isReviewed({ conversation }: AgentCall): boolean {
  return conversation?.agent?.transcript !== undefined;
}

/** Undefined where the words for any call do. */
export function agentOutcomeOf(call: AgentCall): Look | undefined {
  if (!call.dispatchedBy) return undefined;
  if (call.executed === false) return isHeld(call) ? OUTCOMES.held : undefined;
  return call.executed ? OUTCOMES.ran : call.pending ? OUTCOMES.left : OUTCOMES.unreported;
}

export function reviewCautionsOf({ verdict }: AgentCall): Look[] {
  return verdict === "ALLOW" ? [] : [verdict === "ESCALATE" ? WOULD_ASK : WOULD_BLOCK];
}

/** A live conversation is labelled with its agent's name. */
export function agentTitleOf({ kind, label }: CallRow["conversation"]): string {
  return kind === "live" ? label : "the agent";
}
