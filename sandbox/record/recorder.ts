// Joins a decision and its receipt into a call record, after the decision.
import type { JsonObject } from "../util/json.js";
import { clip } from "../util/text.js";
import type { Answer } from "./answer.js";
import type { Dispatch, FullReason, RecordedDecision } from "./decision.js";
import { type DenialForm, deny, reasonOf, remediesOf, unknownOutcome } from "./denial.js";
import { excerpt } from "./excerpt.js";
import { type CallRecord, type Check, RECORD_VERSION } from "./record.js";
import { summarize } from "./summary.js";

const MAX_USER_MESSAGE = 20_000;
const ALWAYS_LISTED: readonly Check["name"][] = [
  "bind",
  "hash",
  "attestation",
  "origins",
  "rules",
  "approval",
  "claim",
  "recheck",
  "dispatch",
];

/** What is known of a call when it arrives, and stays the same in each of its records. */
export interface Arrival extends Pick<
  CallRecord,
  "id" | "conversation" | "at" | "tool" | "receipt" | "userSaid" | "stampedBy" | "attestation" | "retryOf" | "warning"
> {
  /** Unchecked. */
  arguments: unknown;
  wire: Omit<CallRecord["wire"], "answer">;
  denialForm: DenialForm;
}

export interface Progress extends Pick<CallRecord, "mode" | "locksOff" | "pending"> {
  decision: RecordedDecision;
  dispatch: Dispatch;
}

export function recordOf(arrival: Arrival, { decision, dispatch, mode, locksOff, pending }: Progress): CallRecord {
  const { id, tool, receipt, denialForm } = arrival;
  const { verdict, approval } = decision;
  const { executed, failure } = dispatch;
  const turnId = receipt?.turnId ?? null;
  const intentHash = decision.captured?.intentHash ?? null;
  const reasons: FullReason[] = [...decision.reasons, ...(failure ? [failure] : [])];

  let denial: CallRecord["denial"] = null;
  let answer: Answer | undefined = dispatch.toolAnswer;
  if (!pending && executed === null) answer = unknownOutcome(tool, intentHash, denialForm);
  if (!pending && executed === false) {
    // Where nothing is enforced, the failed checks are not why the call did not run.
    const stopped =
      mode === "audit-only" && failure ? { verdict: "ALLOW" as const, reasons: [failure] } : { verdict, reasons };
    ({ denial, answer } = deny({ callId: id, tool, turnId, intentHash, ...stopped }, denialForm));
  }

  const record: CallRecord = {
    version: RECORD_VERSION,
    id,
    conversation: arrival.conversation,
    at: arrival.at,
    pending,
    tool,
    arguments: decision.arguments ?? excerpt(arrival.arguments),
    target: decision.captured?.intent.action.resource ?? null,
    consequential: [...(decision.binding?.consequential ?? [])],
    turnId,
    receipt,
    userSaid: arrival.userSaid ? clip(arrival.userSaid, MAX_USER_MESSAGE) : null,
    stampedBy: arrival.stampedBy,
    intentHash,
    intent: decision.captured?.intent ?? null,
    argumentsDigest: decision.argumentsDigest,
    verdict,
    executed,
    enforced: mode !== "audit-only",
    mode,
    locksOff,
    usedAiInvocationForAuthz: mode === "trust-receipt",
    summary: summarize(decision, dispatch, { pending, enforced: mode !== "audit-only" }),
    originTags: decision.originTags,
    originEvidence: decision.originEvidence,
    attestation: arrival.attestation,
    steps: [...decision.checks, ...checksNotReached(decision.checks, pending)],
    reasons: [...decision.overruled, ...reasons].map(reasonOf),
    denial,
    retryOf: arrival.retryOf ?? (approval && approval.id !== id ? approval.id : null),
    approval,
    grant: dispatch.grant,
    reconciliation: null,
    auditError: null,
    wire: { ...arrival.wire, answer: (answer as JsonObject | undefined) ?? null },
  };
  if (arrival.warning) record.warning = arrival.warning;
  if (decision.exposure) record.exposure = decision.exposure;
  if (dispatch.dispatchedBy) record.dispatchedBy = dispatch.dispatchedBy;
  if (decision.definitionChange) record.definitionChange = decision.definitionChange;
  if (reasons.length > 0) record.remedies = remediesOf(reasons);
  if (executed === null && dispatch.cannotReconcile) record.cannotReconcile = true;
  return Object.freeze(record);
}

function checksNotReached(checks: readonly Check[], pending: boolean): Check[] {
  const reached = ALWAYS_LISTED.findLastIndex((name) => checks.some((check) => check.name === name));
  const detail = pending ? "Not finished yet." : "Not reached.";
  return ALWAYS_LISTED.slice(reached + 1).map((name) => ({ name, status: "skipped", detail, durationMs: 0 }));
}
