// What every check returns.
import type { Refusal } from "../../guard/refusal.js";
import type { CheckReason } from "../../record/decision.js";
import type { Place, CheckPart } from "../../record/record.js";

export interface CheckResult {
  /** With none, the check has passed. */
  reasons?: CheckReason[];
  skipped?: boolean;
  /** What was compared. Default: the reasons' messages. */
  detail?: string;
  at?: Place;
  parts?: CheckPart[];
}

export function reasonFromRefusal({ code, message, argument }: Refusal, verdict: CheckReason["verdict"]): CheckReason {
  return { code, verdict, message, field: argument === undefined ? undefined : argumentField(argument) };
}

export function argumentField(name: string): string {
  return /^[\w.[\]*-]{1,64}$/.test(name) ? `params.arguments.${name}` : "params.arguments";
}

export function shortHash(hash: string): string {
  return `${hash.replace("sha256:", "").slice(0, 12)}...`;
}
