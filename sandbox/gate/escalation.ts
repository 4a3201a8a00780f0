// The approval check: an escalated call goes on only if a person has said yes to exactly this call.
import type { Runtime } from "../guard/runtime.js";
import type { CallRecord } from "../record/record.js";
import { isoTime } from "../util/time.js";
import { APPROVAL_LIFETIME_MS, type Approvals, subjectOf } from "./approvals.js";
import type { GateDecision } from "./decision.js";
import type { CallRequest } from "./request.js";

/** Below the minute after which most clients give up. */
const WAIT_MS = 45_000;

const NO_PANEL =
  "This gate has no panel to approve it in: have the operator run it from the Gatehouse extension, or use a client that supports elicitation.";

export interface Escalation {
  callId: string;
  approvals: Approvals;
  runtime: Runtime;
  person: { hasPanel: boolean; watching: boolean; ask: CallRequest["askPerson"] };
  /** Files the call as pending, so that the person can see it. */
  report: () => CallRecord;
  signal: AbortSignal | undefined;
}

export async function settleApproval(decision: GateDecision, escalation: Escalation): Promise<void> {
  const { captured, verdict } = decision;
  if (verdict === "ALLOW") return decision.note("approval", { skipped: true, detail: "Nothing asks for a person." });
  if (verdict !== "ESCALATE" || !captured) return;

  const { callId, approvals, runtime, person } = escalation;
  const at = decision.steps.find((step) => step.status === "failed")?.at;
  const until = (milliseconds: number): string => isoTime(runtime.now() + milliseconds);
  const earlier = approvals.take(subjectOf(captured.intent));

  let approved = earlier ? true : undefined;
  if (!earlier && (person.watching || person.ask)) {
    // An approval that came after the intent had expired could only disappoint.
    const waitMs = Math.max(0, Math.min(WAIT_MS, Date.parse(captured.intent.expires_at) - runtime.now()));
    decision.approval = { id: callId, state: "waiting", expiresAt: until(waitMs) };
    approved = await waitForPerson(escalation, waitMs);
  }

  if (approved) {
    decision.reasons = [];
    decision.approval = { id: earlier?.callId ?? callId, state: "used", expiresAt: until(0) };
    return decision.note("approval", {
      detail: "A person approved this actor, tool, target and arguments digest, once.",
      at,
    });
  }
  const rejected = approved === false;
  decision.approval = {
    id: callId,
    state: rejected ? "rejected" : "open",
    expiresAt: until(rejected ? 0 : APPROVAL_LIFETIME_MS),
  };
  const reason = rejected
    ? { code: "approval_rejected" as const, message: "A person rejected it." }
    : {
        code: "approval_required" as const,
        message: "Nobody has approved it.",
        remedy: person.hasPanel ? undefined : NO_PANEL,
      };
  return decision.note("approval", { reasons: [{ ...reason, verdict: "ESCALATE" }], at });
}

async function waitForPerson(
  { callId, approvals, person, report, signal }: Escalation,
  waitMs: number,
): Promise<boolean | undefined> {
  const over = new AbortController();
  const end = (): void => over.abort();
  const timer = setTimeout(end, waitMs);
  if (signal?.aborted) end();
  signal?.addEventListener("abort", end);
  try {
    const answer = approvals.wait(callId, over.signal);
    const record = report();
    if (!person.watching) {
      person.ask?.(record, over.signal).then((approved) => approvals.answerWaiting(callId, approved), end);
    }
    return await answer;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
    end();
  }
}
