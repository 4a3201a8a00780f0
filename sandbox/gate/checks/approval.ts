// An escalated call goes on only if a person has said yes to exactly this call.
import type { EventOf } from "../../conversation/events.js";
import { type LedgerView, subjectOf } from "../../conversation/ledger.js";
import type { Intent } from "../../intent/intent.js";
import type { Checked } from "../../record/decision.js";
import type { Approval } from "../../record/record.js";
import { isoTime } from "../../util/time.js";
import type { CheckResult } from "./check.js";

/** How long a denied call can be approved, and how long that approval then lasts. */
export const APPROVAL_LIFETIME_MS = 300_000;

/** An agent is left to work alone, so its person may come back much later. */
export const AGENT_REQUEST_LIFETIME_MS = 3_600_000;

const FOR_AGENT =
  "Do not try another way. Tell the user, who can allow it with `gatehouse approve` in their own terminal, or in the Gatehouse panel. Once they have, send exactly the same call.";
const NO_PANEL =
  "This gate has no panel to approve it in: have the operator run it from the Gatehouse extension, or use a client that supports elicitation.";
const IN_SERVER =
  "Only the person at the client can approve it, in a form: call again from a client that supports elicitation, or have the operator change gatehouse.yaml and restart the server.";

interface ApprovalResult extends CheckResult {
  approval?: Approval;
  /** The yes that meets every reason to ask. It lifts no block. */
  used?: EventOf<"approved">;
}

/** Undefined for a call that no person can let through. One that is blocked may have been answered while it waited. */
export function checkApproval(
  callId: string,
  intent: Intent,
  { verdict, checks }: Checked,
  { ledger, now, hasPanel, isEmbedded }: { ledger: LedgerView; now: number; hasPanel?: boolean; isEmbedded?: boolean },
  isAgents: boolean,
): ApprovalResult | undefined {
  const answer = ledger.answerTo(callId);
  if (!answer && verdict === "ALLOW") return { skipped: true, detail: "Nothing asks for a person." };
  if (!answer && verdict !== "ESCALATE") return undefined;

  const at = checks.find(({ status }) => status === "failed")?.at;
  // A no stands even if the configuration has stopped asking meanwhile.
  if (answer?.type === "rejected") {
    return {
      reasons: [{ code: "approval_rejected", verdict: "ESCALATE", message: "A person rejected it." }],
      approval: { id: callId, state: "rejected", expiresAt: isoTime(now) },
      at,
    };
  }
  const subject = subjectOf(intent);
  const used =
    answer?.subject === subject ? answer : verdict === "ESCALATE" ? ledger.approvalFor(subject, now) : undefined;
  if (used) {
    const detail = "A person approved this actor, tool, target and arguments digest, once.";
    return { detail, used, approval: { id: used.id, state: "used", expiresAt: isoTime(now) }, at };
  }
  if (verdict === "BLOCK") return undefined;
  const remedy = isAgents ? FOR_AGENT : hasPanel ? undefined : isEmbedded ? IN_SERVER : NO_PANEL;
  const lifetime = isAgents ? AGENT_REQUEST_LIFETIME_MS : APPROVAL_LIFETIME_MS;
  return {
    reasons: [{ code: "approval_required", verdict: "ESCALATE", message: "Nobody has approved it.", remedy }],
    approval: { id: callId, state: "open", expiresAt: isoTime(now + lifetime) },
    at,
  };
}
