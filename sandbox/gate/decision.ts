import type { CapturedIntent } from "../intent/intent.js";
import type { Answer } from "../record/answer.js";
import type { CallRecord, Check, Verdict } from "../record/record.js";
import type { JsonObject } from "../util/json.js";
import type { CheckResult, CheckReason } from "./checks/check.js";
import type { Binding } from "./policy.js";

const STRICTEST_FIRST = ["REFUSED", "BLOCK", "ESCALATE"] as const;

export function strictest(reasons: readonly CheckReason[]): Verdict {
  return STRICTEST_FIRST.find((verdict) => reasons.some((reason) => reason.verdict === verdict)) ?? "ALLOW";
}

/** What is known about one call while it is being decided. The receipt is never in it. */
export class GateDecision {
  readonly steps: Check[] = [];
  reasons: CheckReason[] = [];
  binding: Binding | undefined;
  /** As sent, once they are known to be JSON within the limits. */
  arguments: JsonObject | undefined;
  captured: CapturedIntent | undefined;
  argumentsDigest: string | null = null;
  originTags: CallRecord["originTags"] = {};
  originEvidence: CallRecord["originEvidence"] = {};
  definitionChange: CallRecord["definitionChange"];
  approval: CallRecord["approval"] = null;
  grant: CallRecord["grant"] = null;
  executed: boolean | null = false;
  cannotReconcile = false;
  toolAnswer: Answer | undefined;
  /** What stopped or lost a call that the verdict had let through. */
  dispatchFailure: Omit<CheckReason, "verdict"> | undefined;
  /** Findings that a forged or honest receipt overrode, in the lesson about that mistake. */
  overridden: CheckReason[] = [];
  #checkStarted = performance.now();

  get verdict(): Verdict {
    return strictest(this.reasons);
  }

  /** Closes a check. Its duration is the time since the one before it closed. */
  note(name: Check["name"], { reasons = [], skipped, detail, at, parts }: CheckResult): void {
    this.reasons.push(...reasons);
    const status = reasons.length > 0 ? "failed" : skipped ? "skipped" : "passed";
    this.addCheck({ name, status, detail: detail ?? reasons.map((reason) => reason.message).join(" "), at, parts });
  }

  addCheck({ name, status, detail, at, parts }: Omit<Check, "durationMs">): void {
    const now = performance.now();
    const step: Check = { name, status, detail, durationMs: Math.round((now - this.#checkStarted) * 1000) / 1000 };
    if (at) step.at = at;
    if (parts) step.parts = parts;
    this.steps.push(step);
    this.#checkStarted = now;
  }
}
