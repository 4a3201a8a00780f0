// One line of the audit log: a SEP-3004 record that commits to the call record beside it.
import { randomUUID } from "node:crypto";
import { jcs, sha256Hex, sha256Tag } from "../intent/canonical.js";
import type { CallRecord } from "../record/record.js";
import { clip, visible } from "../util/text.js";
import { isoTime } from "../util/time.js";

const FULL_LINE = 1;
/** Of a short line and of a marker. */
export const AUDIT_VERSION = 2;
export const MARKER_TYPE = "log_rotated";
export const POLICY_SCOPE = "gatehouse/";
const HASHED_FIELDS = [
  "event_id",
  "occurred_at",
  "principal_id",
  "event_type",
  "tool_name",
  "outcome",
  "previous_hash",
  "extensions",
] as const;

const SEVERITIES = { ALLOW: "info", REFUSED: "low", ESCALATE: "medium", BLOCK: "high" };
const LINE_END = Buffer.from("}\n");

export function protectedBody(entry: Readonly<Record<string, unknown>>): string {
  return jcs(Object.fromEntries(HASHED_FIELDS.map((field) => [field, entry[field]])));
}

/** The eight hashed fields. Their keys are written in RFC 8785's order, so that JSON.stringify gives that form. */
function auditEntry(record: CallRecord, evidenceHash: string, previousHash: string | null) {
  const stopped = record.executed === false && record.verdict !== "ALLOW";
  return {
    event_id: randomUUID(),
    event_type: "tool_call",
    extensions: {
      "caller-governance": {
        purpose_declared: hashable(record.receipt?.userIntent),
        session_id: hashable(record.conversation.id),
      },
      "runtime-security": {
        drift_status: "none",
        evidence_hash: evidenceHash,
        policy_id: `${POLICY_SCOPE}${record.mode}@1`,
        quarantine_decision: stopped ? (record.verdict === "ESCALATE" ? "hold" : "quarantine") : "release",
        severity: SEVERITIES[record.verdict],
      },
    },
    occurred_at: isoTime(Date.now()),
    outcome: outcomeOf(record),
    previous_hash: previousHash,
    principal_id: hashable(record.intent?.actor.id),
    tool_name: hashable(record.tool),
  };
}

interface Line<Entry> {
  /** In pieces, so that the record is turned into bytes once, for both its hash and the disk. */
  pieces: Buffer[];
  entry: Entry;
  eventHash: string;
}

/** `short` is the JSON that stands on the line in place of the record's own. */
export function auditLine(
  record: CallRecord,
  previousHash: string | null,
  short?: string,
): Line<ReturnType<typeof auditEntry>> {
  const evidence = Buffer.from(short ?? JSON.stringify(record));
  const entry = auditEntry(record, sha256Tag(evidence), previousHash);
  return lineOf(entry, short === undefined ? FULL_LINE : AUDIT_VERSION, evidence);
}

/** The first line of a file that goes on from a rotated one. The next `repeats` lines stand in that one too. */
export function markerLine(part: number, repeats: number, previousHash: string | null): Line<object> {
  const evidence = Buffer.from(JSON.stringify({ version: AUDIT_VERSION, part, repeats }));
  const entry = {
    event_id: randomUUID(),
    event_type: MARKER_TYPE,
    extensions: {
      "runtime-security": {
        drift_status: "none",
        evidence_hash: sha256Tag(evidence),
        policy_id: `${POLICY_SCOPE}rotation@1`,
        quarantine_decision: "release",
        severity: "info",
      },
    },
    occurred_at: isoTime(Date.now()),
    outcome: "allowed",
    previous_hash: previousHash,
    principal_id: "gatehouse",
    tool_name: null,
  };
  return lineOf(entry, AUDIT_VERSION, evidence);
}

function lineOf<Entry>(entry: Entry, version: number, evidence: Buffer): Line<Entry> {
  const body = JSON.stringify(entry);
  const eventHash = sha256Hex(body);
  const start = Buffer.from(`${body.slice(0, -1)},"event_hash":"${eventHash}","version":${version},"record":`);
  return { pieces: [start, evidence, LINE_END], entry, eventHash };
}

function outcomeOf({ verdict, executed, pending, approval, reconciliation }: CallRecord): string {
  if (executed === true || (executed === null && pending) || reconciliation === "completed") return "allowed";
  if (executed === null || verdict === "ALLOW") return "error";
  return verdict === "ESCALATE" && approval?.state !== "rejected" ? "deferred" : "denied";
}

/** A hashed string has to be NFC, trimmed, free of control characters and short. The record keeps the original. */
function hashable(text = ""): string {
  if (/^[!-~](?:[ -~]{0,498}[!-~])?$/.test(text)) return text;
  return visible(clip(text, 500)).normalize("NFC").trim() || "unknown";
}
