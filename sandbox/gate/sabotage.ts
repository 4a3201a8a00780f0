import type { CallRecord, Receipt, SwitchableCheck } from "../record/record.js";
import type { JsonObject } from "../util/json.js";
import type { GateState } from "./decide.js";
import { IS_MOCK, type Tool } from "./tool.js";

/** Ways to break the gate on purpose, for the lessons. They open nothing that has a real tool behind it. */
export interface Sabotage {
  locksOff?: readonly SwitchableCheck[];
  /** The classic mistake: a call that the checks stopped goes through if this says yes. */
  receiptOpens?: (receipt: Receipt | null, tool: string) => boolean;
  /** Other arguments to present with the decision, after it was made. */
  swapArguments?: () => JsonObject | undefined;
}

export function mayBeSabotaged(tool: Tool | undefined): boolean {
  return tool === undefined || tool[IS_MOCK] === true;
}

/** How one call is judged: for its decision, and for its record. */
export function breakageOf(
  { sabotage, auditOnly }: { sabotage?: Sabotage; auditOnly?: boolean },
  tool: Tool | undefined,
  call: Pick<CallRecord, "tool" | "receipt">,
): Pick<GateState, "broken"> & Pick<CallRecord, "mode" | "locksOff"> {
  const { locksOff = [], receiptOpens } = (mayBeSabotaged(tool) && sabotage) || {};
  return {
    broken: { checksOff: locksOff, overrules: receiptOpens?.(call.receipt, call.tool) ?? false },
    mode: auditOnly ? "audit-only" : receiptOpens ? "trust-receipt" : "enforce",
    locksOff: [...locksOff],
  };
}
