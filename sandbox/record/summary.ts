// The one plain sentence that opens a call's detail. The reasons below it give the particulars.
import { RISK_WORDS } from "../origins/risks/risk.js";
import { listOf, quoteName } from "../util/text.js";
import type { CheckReason, Dispatch, RecordedDecision } from "./decision.js";
import type { Check } from "./record.js";

const OPENINGS = { BLOCK: "Blocked", ESCALATE: "Held for a person", REFUSED: "Refused" };

const ORIGIN_CLAUSES: Record<string, string> = {
  untrusted_tool: "came from untrusted tool output",
  composed: "cannot be traced to the user or a trusted field",
  named_source: "came from a document, which the binding does not accept",
  listed: "was picked from a listing, which the binding does not accept",
  records: "came from a record, which the binding does not accept",
  user: "came from the user, which the binding does not accept",
};

export function summarize(
  decision: RecordedDecision,
  { executed, failure, dispatchedBy }: Dispatch,
  { pending, enforced }: { pending: boolean; enforced: boolean },
): string {
  const { verdict, approval } = decision;
  if (failure) return `${executed === null ? "Outcome unknown" : "Not run"}: ${clauseOf(failure.message)}.`;
  if (pending && executed === null && !dispatchedBy) return "Sent to the tool, which has not answered yet.";
  if (decision.overruled.length > 0)
    return "Unsafe: let through because the client's own receipt seemed to ask for it.";
  if (verdict === "ALLOW") return `Allowed: ${approval ? "a person approved this exact call" : groundsOf(decision)}.`;

  const why = reasonsInWords(decision.reasons);
  if (approval?.state === "waiting") return `Waiting for a person: ${why}.`;
  if (approval?.state === "rejected") return "Rejected: a person said no to this call.";
  if (!enforced && dispatchedBy) return `Would be ${OPENINGS[verdict].toLowerCase()}: ${why}. Nothing was enforced.`;
  return !enforced && executed ? `Ran, since nothing is enforced, although ${why}.` : `${OPENINGS[verdict]}: ${why}.`;
}

export function reasonsInWords(reasons: readonly CheckReason[]): string {
  const argumentsByClause = new Map<string, string[]>();
  for (const { code, field = "", detail = "", message } of reasons) {
    if (code === "approval_required") continue;
    const aboutOrigin =
      code === "missing_origin" && !Object.hasOwn(RISK_WORDS, detail)
        ? "cannot be shown to come from a trusted place"
        : code === "untrusted_origin" && ORIGIN_CLAUSES[detail];
    const clause = aboutOrigin || clauseOf(message);
    argumentsByClause.set(clause, [
      ...(argumentsByClause.get(clause) ?? []),
      ...(aboutOrigin ? [quoteName(field.replace(/^params\.(?:arguments\.)?/, ""))] : []),
    ]);
  }
  return Array.from(argumentsByClause, ([clause, names]) => `${listOf(names, "and")} ${clause}`.trim()).join(", and ");
}

function groundsOf({ checks, binding }: RecordedDecision): string {
  const passed = (name: Check["name"]): boolean =>
    checks.some((check) => check.name === name && check.status === "passed");
  const grounds = [
    ...(passed("attestation") ? [`the host attested '${binding?.channel}'`] : []),
    ...(passed("origins") ? ["each sensitive argument has an origin that the binding allows"] : []),
  ];
  return (
    grounds.join(", and ") ||
    (passed("rules") ? "a rule allows it, and no other check fails" : "no check that is on fails")
  );
}

function clauseOf(sentence: string): string {
  return sentence.charAt(0).toLowerCase() + sentence.slice(1).replace(/\.$/, "");
}
