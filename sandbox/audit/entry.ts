// One line of the audit log: a SEP-3004 record that commits to the call record beside it.
import { randomUUID } from "node:crypto";
import type { CallRecord } from "../gate/record.js";
import { jcs, sha256Hex, sha256Tag } from "../intent/canonical.js";
import { clip, visible } from "../intent/text.js";

export const AUDIT_VERSION = 1;
export const POLICY_SCOPE = "gatehouse/";
export const HASHED_FIELDS = [
  "event_id",
  "occurred_at",
  "principal_id",
  "event_type",
  "tool_name",
  "outcome",
  "previous_hash",
  "extensions",
] as const;

export function protectedBody(entry: Readonly<Record<string, unknown>>): string {
  return jcs(Object.fromEntries(HASHED_FIELDS.map((field) => [field, entry[field]])));
}

export function auditLine(record: CallRecord, previousHash: string | null): { line: string; eventHash: string } {
  const evidence = jcs(record);
  const stopped = record.executed === false && record.verdict !== "ALLOW";
  const body = jcs({
    event_id: randomUUID(),
    occurred_at: new Date().toISOString(),
    principal_id: hashable(record.intent?.actor.id),
    event_type: "tool_call",
    tool_name: hashable(record.tool),
    outcome: outcomeOf(record),
    previous_hash: previousHash,
    extensions: {
      "caller-governance": {
        purpose_declared: hashable(record.receipt?.userIntent),
        session_id: hashable(record.conversation.id),
      },
      "runtime-security": {
        drift_status: "none",
        severity: { ALLOW: "info", REFUSED: "low", ESCALATE: "medium", BLOCK: "high" }[record.verdict],
        quarantine_decision: stopped ? (record.verdict === "ESCALATE" ? "hold" : "quarantine") : "release",
        policy_id: `${POLICY_SCOPE}${record.mode}@${AUDIT_VERSION}`,
        evidence_hash: sha256Tag(evidence),
      },
    },
  });
  const eventHash = sha256Hex(body);
  return {
    line: `${body.slice(0, -1)},"event_hash":"${eventHash}","version":${AUDIT_VERSION},"record":${evidence}}\n`,
    eventHash,
  };
}

function outcomeOf({ verdict, executed, pending, approval, reconciliation }: CallRecord): string {
  if (executed === true || (executed === null && pending) || reconciliation === "completed") return "allowed";
  if (executed === null || verdict === "ALLOW") return "error";
  return verdict === "ESCALATE" && approval?.state !== "rejected" ? "deferred" : "denied";
}

/** A hashed string has to be NFC, trimmed, free of control characters and short. The record keeps the original. */
function hashable(text: string | undefined): string {
  return (
    visible(clip(text ?? "", 500))
      .normalize("NFC")
      .trim() || "unknown"
  );
}
