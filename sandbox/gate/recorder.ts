// Joins a dossier and its receipt into a call record, after the decision.
import { readStamp } from "../host/stamps.js";
import { type JsonObject, isJsonObject } from "../intent/json.js";
import { clip } from "../intent/text.js";
import { type Cause, deny, reasonOf, remediesOf, unknownOutcome } from "./denial.js";
import type { Dossier } from "./dossier.js";
import { excerpt } from "./excerpt.js";
import type { DenialForm } from "./policy.js";
import { type CallRecord, RECORD_VERSION, type Step } from "./record.js";
import type { Call, CallRequest, Envelope } from "./request.js";
import { summarize } from "./summary.js";
import type { Answer } from "./tool.js";

const MAX_USER_MESSAGE = 20_000;
const ALWAYS_LISTED: readonly Step["name"][] = [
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
export interface Heading extends Pick<CallRecord, "id" | "conversation" | "at" | "mode" | "locksOff" | "retryOf"> {
  request: CallRequest;
  call: Call;
  envelope: Envelope;
  denialForm: DenialForm;
}

export function recordOf(heading: Heading, dossier: Dossier, pending: boolean): CallRecord {
  const { id, request, call, envelope, mode } = heading;
  const { verdict, executed, mishap } = dossier;
  const turnId = envelope.receipt?.turnId ?? null;
  const intentHash = dossier.captured?.intentHash ?? null;
  const causes: Cause[] = [...dossier.findings, ...(mishap ? [mishap] : [])];

  let denial: CallRecord["denial"] = null;
  let answer: Answer | undefined = dossier.toolAnswer;
  if (!pending && executed === null) answer = unknownOutcome(call.tool, intentHash, heading.denialForm);
  if (!pending && executed === false) {
    // Where nothing is enforced, the failed locks are not why the call did not run.
    const stopped =
      mode === "audit-only" && mishap ? { verdict: "ALLOW" as const, causes: [mishap] } : { verdict, causes };
    ({ denial, answer } = deny({ callId: id, tool: call.tool, turnId, intentHash, ...stopped }, heading.denialForm));
  }

  const attestation = envelope.metaForRecord && readStamp(envelope.metaForRecord, "attestation");
  const record: CallRecord = {
    version: RECORD_VERSION,
    id,
    conversation: heading.conversation,
    at: heading.at,
    pending,
    tool: call.tool,
    arguments: dossier.arguments ?? excerpt(call.arguments),
    target: dossier.captured?.intent.action.resource ?? null,
    consequential: [...(dossier.binding?.consequential ?? [])],
    turnId,
    receipt: envelope.receipt,
    userSaid: request.userSaid ? clip(request.userSaid, MAX_USER_MESSAGE) : null,
    stampedBy: call.stampedBy,
    intentHash,
    intent: dossier.captured?.intent ?? null,
    argumentsDigest: dossier.argumentsDigest,
    verdict,
    executed,
    enforced: mode !== "audit-only",
    mode,
    locksOff: heading.locksOff,
    usedAiInvocationForAuthz: mode === "trust-receipt",
    summary: summarize(dossier, pending, mode !== "audit-only"),
    originTags: dossier.originTags,
    originEvidence: dossier.originEvidence,
    attestation: isJsonObject(attestation) ? attestation : null,

    steps: [...dossier.steps, ...stepsNotReached(dossier, pending)],
    reasons: [...dossier.overridden, ...causes].map(reasonOf),

    denial,
    retryOf: heading.retryOf ?? (dossier.approval && dossier.approval.id !== id ? dossier.approval.id : null),
    approval: dossier.approval,
    grant: dossier.grant,
    reconciliation: null,

    auditError: null,
    wire: { id: request.id ?? null, meta: envelope.metaForRecord, answer: (answer as JsonObject | undefined) ?? null },
  };
  if (dossier.definitionChange) record.definitionChange = dossier.definitionChange;
  if (causes.length > 0) record.remedies = remediesOf(causes);
  if (executed === null && dossier.cannotReconcile) record.cannotReconcile = true;
  return Object.freeze(record);
}

function stepsNotReached({ steps }: Dossier, pending: boolean): Step[] {
  const reached = ALWAYS_LISTED.findLastIndex((name) => steps.some((step) => step.name === name));
  const detail = pending ? "Not finished yet." : "Not reached.";
  return ALWAYS_LISTED.slice(reached + 1).map((name) => ({ name, status: "skipped", detail, durationMs: 0 }));
}
