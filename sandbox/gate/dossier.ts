import type { CapturedIntent } from "../intent/intent.js";
import type { JsonObject } from "../intent/json.js";
import type { CheckResult, Finding } from "./check.js";
import type { Binding } from "./policy.js";
import type { CallRecord, Step, Verdict } from "./record.js";
import type { Answer } from "./tool.js";

const STRICTEST_FIRST = ["REFUSED", "BLOCK", "ESCALATE"] as const;

export function strictest(findings: readonly Finding[]): Verdict {
  return STRICTEST_FIRST.find((verdict) => findings.some((finding) => finding.verdict === verdict)) ?? "ALLOW";
}

/** What is known about one call while it is being decided. The receipt is never in it. */
export class Dossier {
  readonly steps: Step[] = [];
  findings: Finding[] = [];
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
  mishap: Omit<Finding, "verdict"> | undefined;
  /** Findings that a forged or honest receipt overrode, in the lesson about that mistake. */
  overridden: Finding[] = [];
  #checkStarted = performance.now();

  get verdict(): Verdict {
    return strictest(this.findings);
  }

  /** Closes a check. Its duration is the time since the one before it closed. */
  note(name: Step["name"], { findings = [], skipped, detail, at, parts }: CheckResult): void {
    this.findings.push(...findings);
    const status = findings.length > 0 ? "failed" : skipped ? "skipped" : "passed";
    this.addStep({ name, status, detail: detail ?? findings.map((finding) => finding.message).join(" "), at, parts });
  }

  addStep({ name, status, detail, at, parts }: Omit<Step, "durationMs">): void {
    const now = performance.now();
    const step: Step = { name, status, detail, durationMs: Math.round((now - this.#checkStarted) * 1000) / 1000 };
    if (at) step.at = at;
    if (parts) step.parts = parts;
    this.steps.push(step);
    this.#checkStarted = now;
  }
}
