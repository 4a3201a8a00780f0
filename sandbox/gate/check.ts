// What every check returns.
import type { Refusal } from "../guard/refusal.js";
import type { ReasonCode } from "./reasons.js";
import type { Place, StepPart, Verdict } from "./record.js";

export interface Finding {
  code: ReasonCode;
  verdict: Exclude<Verdict, "ALLOW">;
  /** A model reads this, so it never quotes a value. */
  message: string;
  field?: string;
  detail?: string;
  /** In place of the catalogue's. */
  remedy?: string;
}

export interface CheckResult {
  /** With none, the check has passed. */
  findings?: Finding[];
  skipped?: boolean;
  /** What was compared. Default: the findings' messages. */
  detail?: string;
  at?: Place;
  parts?: StepPart[];
}

export function findingOf({ code, message, argument }: Refusal, verdict: Finding["verdict"]): Finding {
  return { code, verdict, message, field: argument === undefined ? undefined : argumentField(argument) };
}

export function argumentField(name: string): string {
  return /^[\w-]{1,64}$/.test(name) ? `params.arguments.${name}` : "params.arguments";
}

export function shortHash(hash: string): string {
  return `${hash.replace("sha256:", "").slice(0, 12)}...`;
}
