// How a "no" and an unknown outcome go over the wire.
import { sha256Hex } from "../intent/canonical.js";
import { quoteName } from "../util/text.js";
import { type Answer, textResult } from "./answer.js";
import type { FullReason } from "./decision.js";
import { REASONS } from "./reasons.js";
import type { Denial, Reason, Verdict } from "./record.js";

const DENIED = -32010;
const OUTCOME_UNKNOWN = -32011;

const CLASSIFICATIONS: Record<Verdict, Denial["classification"]> = {
  BLOCK: "policy_blocked",
  ESCALATE: "approval_required",
  REFUSED: "invalid_request",
  ALLOW: "not_executed",
};

export type DenialForm = "error" | "result";

export interface Denied {
  callId: string;
  tool: string;
  turnId: string | null;
  intentHash: string | null;
  verdict: Verdict;
  reasons: readonly FullReason[];
}

export function reasonOf({ code, field, detail, message }: FullReason): Reason {
  return { code, ...(field && { field }), ...(detail && { detail }), message };
}

export function deny(
  { callId, tool, turnId, intentHash, verdict, reasons }: Denied,
  form: DenialForm,
): { denial: Denial; answer: Answer } {
  const denial = {
    classification: CLASSIFICATIONS[verdict],
    retryHandle: `retry-${turnId ?? "none"}-${sha256Hex(callId).slice(0, 8)}`,
    clientTurnId: turnId,
    intentHash,
    reasons: reasons.map(reasonOf),
    remediationHints: [...new Set(reasons.map((reason) => REASONS[reason.code].hint))].map((type) => ({ type })),
  } satisfies Denial;
  // Real clients drop `error.data`, so the message has to stand alone.
  const message = [
    `MCP server denied tools/call ${quoteName(tool)}.`,
    ...reasons.map((reason) => reason.message),
    ...remediesOf(reasons),
  ].join(" ");
  if (form === "error")
    return { denial, answer: { error: { code: DENIED, message, data: { authorizationDenial: denial } } } };

  const remediation =
    verdict === "ESCALATE" && !reasons.some((reason) => reason.code === "approval_rejected")
      ? "available"
      : remediationOf(reasons);
  const authorization = {
    reason: "insufficient_authorization",
    remediation,
    authorizationContextId: denial.retryHandle,
    ...(remediation === "available" && { remediationHints: denial.remediationHints }),
  };
  const meta = { "io.modelcontextprotocol/authorization": authorization, authorizationDenial: denial };
  return { denial, answer: { result: { ...textResult(message, { isError: true }), _meta: meta } } };
}

/** Never a denial: a denial means that nothing ran. */
export function unknownOutcome(tool: string, intentHash: string | null, form: DenialForm): Answer {
  const message = `The outcome of tools/call ${quoteName(tool)} is unknown: the tool was reached but its answer was lost, so it may have taken effect. ${REASONS.PROVIDER_OUTCOME_UNKNOWN.remedy}`;
  const outcome = { code: "PROVIDER_OUTCOME_UNKNOWN", executed: null, intentHash };
  return form === "error"
    ? { error: { code: OUTCOME_UNKNOWN, message, data: { outcome } } }
    : { result: { ...textResult(message, { isError: true }), _meta: { outcome } } };
}

export function remediesOf(reasons: readonly FullReason[]): string[] {
  // After a person's no, whatever would have let the call through is beside the point.
  const rejections = reasons.filter(({ code }) => code === "approval_rejected");
  return [
    ...new Set(
      (rejections.length > 0 ? rejections : reasons).map((reason) => reason.remedy ?? REASONS[reason.code].remedy),
    ),
  ];
}

/** Every reason has to go before a retry can pass, so the hardest one decides. */
function remediationOf(reasons: readonly FullReason[]): string {
  const all = new Set(reasons.map((reason) => REASONS[reason.code].remediation));
  return all.has("unavailable") ? "unavailable" : all.has("undisclosed") ? "undisclosed" : "available";
}
