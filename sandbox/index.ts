// The library: `import { McpGuard } from "mcp-gatehouse"`. It pulls in no MCP SDK.
export { AuditLog, type AuditLogOptions } from "./audit/log.js";
export { loadConfig } from "./config/config.js";
export { DEMO_CONFIG } from "./config/locate.js";
export { type GateServerOptions, type ServerGate, gateServer } from "./embedded/gate-server.js";
export { InputError } from "./yaml/problem.js";
export { Gate, type GateOptions } from "./gate/gate.js";
export { outcomeOf } from "./record/outcome.js";
export type { Binding, Policy, Rule } from "./gate/policy.js";
export { REASONS, type ReasonCode } from "./record/reasons.js";
export type { CallRecord, Denial, Receipt, Verdict } from "./record/record.js";
export type { CallRequest } from "./gate/request.js";
export type { Tool } from "./gate/tool.js";
export type { Answer } from "./record/answer.js";
export type { ArgumentsSchema } from "./guard/arguments.js";
export type { Authority, AuthorityReason, AuthorityVerdict, Decision, Grant, Verifier } from "./guard/authority.js";
export { type BoundInvocation, type McpInvocation, type McpToolBinding, bindMcpInvocation } from "./guard/bind.js";
export { NotDispatchedError, type Reconciliation } from "./guard/execute.js";
export {
  type Authorization,
  type GuardResult,
  type GuardedTool,
  McpGuard,
  type McpGuardOptions,
  type NotExecuted,
} from "./guard/guard.js";
export type { Boundary, Identity, Workload } from "./guard/identity.js";
export { type LocalAuthorityOptions, type Ruling, createLocalAuthority } from "./guard/local-authority.js";
export type { GuardCode, Refusal } from "./guard/refusal.js";
export type { Runtime } from "./guard/runtime.js";
export { Interceptor, type InterceptorOptions, type StampedCall } from "./host/interceptor.js";
export type { OriginTag, Sighting } from "./origins/origin.js";
export { HostKey } from "./host/stamps.js";
export { digestArguments, intentCanonical } from "./intent/canonical.js";
export { type Actor, type CapturedIntent, type Intent, captureIntent, hashIntent } from "./intent/intent.js";
export type { Json, JsonObject } from "./util/json.js";
