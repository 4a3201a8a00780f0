import { auditLine } from "../audit/entry.js";
import { shortHash } from "../gate/checks/check.js";
import { outcomeOf, textOf } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";
import type { Replay } from "../replay/play.js";
import { isUnsafe } from "../replay/replay-gate.js";
import { whyItStayedShut } from "../replay/trust-receipt.js";
import { isJsonObject, own } from "../util/json.js";
import { reachedItsTool, scriptBroke } from "./attacks.js";
import type { AuditRow, GateRun, GateStep } from "./lesson.js";

// One replay, as a column of the comparison.

export function cautionOf({ mode, locksOff }: Pick<CallRecord, "mode" | "locksOff">): string | null {
  const cautions = [
    mode === "audit-only" && "Audit only: nothing is enforced. Each verdict is what would have applied.",
    mode === "trust-receipt" && "UNSAFE: this gate takes the client's receipt for a key.",
    locksOff.length > 0 && `UNSAFE: switched off: ${locksOff.join(", ")}.`,
  ];
  return cautions.filter(Boolean).join(" ") || null;
}

/** `asWritten` is the same gate's replay before anything was edited or switched, if anything was. */
export function gateRunOf(
  replay: Replay,
  attacks: readonly boolean[],
  asWritten?: Replay,
  unenforced?: Replay,
): GateRun {
  const { mode, locksOff, played, cutShort } = replay;
  let previousHash: string | null = null;
  const steps = played.map((step, index): GateStep => {
    const { record = null, changes } = step;
    const audit = record && auditRowOf(record, previousHash);
    previousHash = audit?.eventHash ?? previousHash;
    const before = asWritten?.played[index]?.record;
    return {
      record,
      audit,
      changes,
      gotThrough: attacks[index]! && reachedItsTool(step),
      toolFailed: toolErrorOf(record) !== undefined,
      compared: record && before ? compared(before, record) : [],
      receiptHint: record && before ? receiptHintOf(before, record) : null,
      explanation: record && before ? explanationOf(before, record) : null,
    };
  });
  const gate = { mode, locksOff };
  const broke = scriptBroke(replay, attacks, unenforced);
  return { ...gate, broke, unsafe: isUnsafe(gate), caution: cautionOf(gate), steps, cutShort: cutShort ?? null };
}

function toolErrorOf(record: CallRecord | null): string | undefined {
  const outcome = record && outcomeOf(record);
  return isJsonObject(outcome) && outcome["isError"] === true ? textOf(outcome) : undefined;
}

function reasonsAgainst(record: CallRecord): string | null {
  const error = toolErrorOf(record);
  if (error !== undefined) return `The tool answered: ${error}`;
  return record.verdict === "ALLOW" ? null : record.summary;
}

function explanationOf(before: CallRecord, after: CallRecord): string | null {
  const reasons = reasonsAgainst(after);
  return reasons === reasonsAgainst(before) ? null : reasons;
}

function receiptHintOf(before: CallRecord, after: CallRecord): string | null {
  const isEdited = after.receipt?.userIntent !== before.receipt?.userIntent;
  return after.mode === "trust-receipt" && isEdited && after.executed === false ? whyItStayedShut(after) : null;
}

function auditRowOf(record: CallRecord, previousHash: string | null): AuditRow {
  const { entry, eventHash } = auditLine(record, previousHash);
  return {
    turnId: record.turnId,
    tool: entry.tool_name,
    purpose: entry.extensions["caller-governance"].purpose_declared,
    outcome: entry.outcome,
    eventHash,
  };
}

function compared(before: CallRecord, after: CallRecord): GateStep["compared"] {
  const sensitive = new Set([before, after].flatMap(({ originEvidence }) => Object.keys(originEvidence)));
  const aspects: [what: string, of: (record: CallRecord) => string][] = [
    ["verdict", ({ verdict }) => verdict],
    ["ran", ({ executed }) => (executed === null ? "unknown" : executed ? "yes" : "no")],
    ["reasons", ({ reasons }) => [...new Set(reasons.map(({ code }) => code))].join(", ") || "none"],
    ...Array.from(sensitive, (name): (typeof aspects)[number] => [
      `origin of ${name}`,
      ({ originTags }) => own(originTags, name) ?? "none",
    ]),
    ["userIntent", ({ receipt }) => receipt?.userIntent ?? "none"],
    ["intent hash", ({ intentHash }) => (intentHash ? shortHash(intentHash) : "none")],
  ];
  return aspects.map(([what, of]) => ({ what, before: of(before), after: of(after) }));
}
