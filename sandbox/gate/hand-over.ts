// In place of a dispatch, where an agent runs the tool: there is no grant to claim, and the outcome is the agent's word.
import { recordable } from "../record/answer.js";
import { type Dispatch, NOT_DISPATCHED } from "../record/decision.js";
import type { CallRecord, Check } from "../record/record.js";
import type { JsonObject } from "../util/json.js";
import type { GateDecision } from "./decide.js";

const NOT_OURS = "The agent dispatches this call, so the gate cannot promise that the tool gets these arguments, once.";
const LEFT = "Left to the agent, which has not reported an outcome yet.";
const REPORTED = "The agent dispatched it, and reports that the tool ran.";
const UNREPORTED = "Left to the agent, which reported no outcome. It may have run, failed or been declined there.";

export function handedOver(
  decision: GateDecision,
  auditOnly: boolean,
  write: (decision: GateDecision, dispatch: Dispatch, pending: boolean) => CallRecord,
): CallRecord {
  const stopped = { ...NOT_DISPATCHED, dispatchedBy: "agent" } as const;
  if (decision.verdict !== "ALLOW" && !auditOnly) return write(decision, stopped, false);

  const checks = [
    ...decision.checks,
    skipped("claim", NOT_OURS),
    skipped("recheck", NOT_OURS),
    skipped("dispatch", LEFT),
  ];
  const record = write({ ...decision, checks }, { ...stopped, executed: null }, true);
  if (record.auditError === null || auditOnly) return record;
  const message = `The call could not be written to the audit log. ${record.auditError}`;
  return write(decision, { ...stopped, failure: { code: "audit_unavailable", message } }, false);
}

export function reported(record: CallRecord, result: JsonObject | undefined): CallRecord {
  const dispatch: Check = result
    ? { ...skipped("dispatch", REPORTED), status: "passed" }
    : skipped("dispatch", UNREPORTED);
  return Object.freeze({
    ...record,
    pending: false,
    executed: result ? true : null,
    auditError: null,
    steps: record.steps.map((step) => (step.name === "dispatch" ? dispatch : step)),
    wire: { ...record.wire, answer: result ? (recordable({ result }) as JsonObject) : null },
  });
}

function skipped(name: Check["name"], detail: string): Check {
  return { name, status: "skipped", detail, durationMs: 0 };
}
