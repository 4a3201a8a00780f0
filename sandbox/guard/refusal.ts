export type GuardCode =
  | "MCP_TOOL_NOT_BOUND"
  | "MCP_ARGUMENTS_INVALID"
  | "UNSAFE_INTENT_KEY"
  | "MCP_TARGET_UNRESOLVED"
  | "DECISION_NOT_ALLOW"
  | "INTENT_BINDING_MISMATCH"
  | "AUTHORIZATION_MISSING"
  | "AUTHORIZATION_INVALID"
  | "BOUNDARY_MISMATCH"
  | "WORKLOAD_MISMATCH"
  | "MCP_ARGUMENTS_MISMATCH"
  | "HANDLER_FAILED_BEFORE_DISPATCH"
  | "PROVIDER_OUTCOME_UNKNOWN";

/** A "no" is a returned value, never an exception. */
export interface Refusal {
  ok: false;
  code: GuardCode;
  message: string;
  /** The argument at fault, if one is. */
  argument?: string;
}

export function refusal(code: GuardCode, message: string, argument?: string): Refusal {
  return { ok: false, code, message, argument };
}
