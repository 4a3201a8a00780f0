import { type CheckReason, type Checked, strictest } from "../record/decision.js";
import type { Check } from "../record/record.js";
import type { CheckResult } from "./checks/check.js";

/** Collects one call's checks in order. Each is timed from the end of the one before. */
export class CheckList {
  readonly #checks: Check[];
  #reasons: CheckReason[];
  #started = performance.now();

  constructor(earlier?: Checked) {
    this.#checks = [...(earlier?.checks ?? [])];
    this.#reasons = [...(earlier?.reasons ?? [])];
  }

  get soFar(): Checked {
    return { verdict: strictest(this.#reasons), checks: [...this.#checks], reasons: [...this.#reasons] };
  }

  /** A check that gives nothing is not listed. */
  note(name: Check["name"], result: CheckResult | undefined): void {
    if (!result) return;
    const { reasons = [], skipped, detail = reasons.map(({ message }) => message).join(" "), at, parts } = result;
    this.#reasons.push(...reasons);
    this.add({ name, status: reasons.length > 0 ? "failed" : skipped ? "skipped" : "passed", detail, at, parts });
  }

  add({ name, status, detail, at, parts }: Omit<Check, "durationMs">): void {
    const now = performance.now();
    const check: Check = { name, status, detail, durationMs: Math.round((now - this.#started) * 1000) / 1000 };
    if (at) check.at = at;
    if (parts) check.parts = parts;
    this.#checks.push(check);
    this.#started = now;
  }

  /** Gives the reasons that ask for this verdict, or all, which then count no more. Their checks stay listed as failed. */
  overrule(verdict?: CheckReason["verdict"]): CheckReason[] {
    const overruled = this.#reasons.filter((reason) => (verdict ?? reason.verdict) === reason.verdict);
    this.#reasons = this.#reasons.filter((reason) => !overruled.includes(reason));
    return overruled;
  }
}
