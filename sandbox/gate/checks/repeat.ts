// Could this call do twice what an identical one may have done already?
import type { EventOf } from "../../conversation/events.js";
import type { Binding } from "../policy.js";
import type { CheckResult } from "./check.js";

const NO_PANEL =
  "Have the operator check whether the earlier call took effect, and release it: gatehouse audit release LOG lists the held calls. If the gate keeps no log, a restart releases it.";

/** Undefined if it could not: this check is listed only when it fails. */
export function checkRepeat(
  hold: EventOf<"lost"> | undefined,
  { readOnly, at }: Binding,
  hasPanel = false,
): CheckResult | undefined {
  if (!hold || readOnly) return undefined;
  const message = "An identical call was sent before and its outcome is unknown, so this one could do it twice.";
  return {
    reasons: [{ code: "outcome_unresolved", verdict: "BLOCK", message, remedy: hasPanel ? undefined : NO_PANEL }],
    at,
  };
}
