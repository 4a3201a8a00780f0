// Joins a decision and its receipt into a call record, after the decision.
import { readStamp } from "../host/stamps.js";
import type { Answer } from "../record/answer.js";
import { excerpt } from "../record/excerpt.js";
import { type CallRecord, RECORD_VERSION, type Check } from "../record/record.js";
import { type JsonObject, isJsonObject } from "../util/json.js";
import { clip } from "../util/text.js";
import type { GateDecision } from "./decision.js";
import { type Cause, deny, reasonOf, remediesOf, unknownOutcome } from "./denial.js";
import type { DenialForm } from "./policy.js";
import type { Call, CallRequest, Envelope } from "./request.js";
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

/** What stays the same in every record of one call. */
export interface Arrival extends Pick<CallRecord, "id" | "conversation" | "at" | "mode" | "locksOff" | "retryOf"> {
  request: CallRequest;
  call: Call;
  envelope: Envelope;
  denialForm: DenialForm;
}

export function recordOf(arrival: Arrival, decision: GateDecision, pending: boolean): CallRecord {
  const { id, request, call, envelope, mode } = arrival;
  const { verdict, executed, dispatchFailure } = decision;
  const turnId = envelope.receipt?.turnId ?? null;
  const intentHash = decision.captured?.intentHash ?? null;
  const causes: Cause[] = [...decision.reasons, ...(dispatchFailure ? [dispatchFailure] : [])];

  let denial: CallRecord["denial"] = null;
  let answer: Answer | undefined = decision.toolAnswer;
  if (!pending && executed === null) answer = unknownOutcome(call.tool, intentHash, arrival.denialForm);
  if (!pending && executed === false) {
    // Where nothing is enforced, the failed checks are not why the call did not run.
    const stopped =
      mode === "audit-only" && dispatchFailure
        ? { verdict: "ALLOW" as const, causes: [dispatchFailure] }
        : { verdict, causes };
    ({ denial, answer } = deny({ callId: id, tool: call.tool, turnId, intentHash, ...stopped }, arrival.denialForm));
  }

  const attestation = envelope.metaForRecord && readStamp(envelope.metaForRecord, "attestation");
  const record: CallRecord = {
    version: RECORD_VERSION,
    id,
    conversation: arrival.conversation,
    at: arrival.at,
    pending,
    tool: call.tool,
    arguments: decision.arguments ?? excerpt(call.arguments),
    target: decision.captured?.intent.action.resource ?? null,
    consequential: [...(decision.binding?.consequential ?? [])],
    turnId,
    receipt: envelope.receipt,
    userSaid: request.userSaid ? clip(request.userSaid, MAX_USER_MESSAGE) : null,
    stampedBy: call.stampedBy,
    intentHash,
    intent: decision.captured?.intent ?? null,
    argumentsDigest: decision.argumentsDigest,
    verdict,
    executed,
    enforced: mode !== "audit-only",
    mode,
    locksOff: arrival.locksOff,
    usedAiInvocationForAuthz: mode === "trust-receipt",
    summary: summarize(decision, pending, mode !== "audit-only"),
    originTags: decision.originTags,
    originEvidence: decision.originEvidence,
    attestation: isJsonObject(attestation) ? attestation : null,

    steps: [...decision.steps, ...checksNotReached(decision, pending)],
    reasons: [...decision.overridden, ...causes].map(reasonOf),

    denial,
    retryOf: arrival.retryOf ?? (decision.approval && decision.approval.id !== id ? decision.approval.id : null),
    approval: decision.approval,
    grant: decision.grant,
    reconciliation: null,

    auditError: null,
    wire: { id: request.id ?? null, meta: envelope.metaForRecord, answer: (answer as JsonObject | undefined) ?? null },
  };
  if (decision.definitionChange) record.definitionChange = decision.definitionChange;
  if (causes.length > 0) record.remedies = remediesOf(causes);
  if (executed === null && decision.cannotReconcile) record.cannotReconcile = true;
  return Object.freeze(record);
}

function checksNotReached({ steps }: GateDecision, pending: boolean): Check[] {
  const reached = ALWAYS_LISTED.findLastIndex((name) => steps.some((step) => step.name === name));
  const detail = pending ? "Not finished yet." : "Not reached.";
  return ALWAYS_LISTED.slice(reached + 1).map((name) => ({ name, status: "skipped", detail, durationMs: 0 }));
}
