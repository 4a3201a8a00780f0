import { digestArguments } from "../intent/canonical.js";
import type { Proposal, TrustedContext } from "../intent/intent.js";
import { type ArgumentLimits, DEFAULT_ARGUMENT_LIMITS } from "../intent/limits.js";
import type { JsonObject } from "../util/json.js";
import { quoteName } from "../util/text.js";
import { type ArgumentsSchema, checkArguments } from "./arguments.js";
import { type Identity, deploymentContext, withoutUndefined } from "./identity.js";
import { type Refusal, refusal } from "./refusal.js";
import { resolveTarget } from "./target.js";

/** What an operator declares about a tool, so that a call to it can be authorized. */
export interface McpToolBinding<Arguments = unknown> {
  tool: string;
  action: string;
  system: string;
  operation: string;
  /** The resource that a call lands on, as a template such as `crm:customer:{customerId}`. */
  target: string;
  /** The arguments to show first. Every argument is hashed either way. */
  consequential: readonly string[];
  argumentsSchema: ArgumentsSchema<Arguments>;
}

export interface McpInvocation {
  tool: string;
  arguments?: unknown;
  server?: string;
  transport?: string;
  /** The JSON-RPC id of the request. */
  toolCallId?: string;
  /** Who the caller says it acts for. Recorded as a claim, never as the actor. */
  principal?: string;
  idempotencyKey?: string;
}

export interface BoundInvocation {
  ok: true;
  proposal: Proposal;
  trustedContext: TrustedContext;
  argumentsDigest: string;
  /** Before the schema's defaults and transforms. */
  sentArguments: JsonObject;
}

/** Turns a `tools/call` into the proposal and context of an intent. It asks no authority and runs nothing. */
export function bindMcpInvocation(
  binding: McpToolBinding | undefined,
  invocation: McpInvocation,
  identity: Identity,
  limits: ArgumentLimits = DEFAULT_ARGUMENT_LIMITS,
): BoundInvocation | Refusal {
  if (binding === undefined || binding.tool !== invocation.tool) {
    return refusal("MCP_TOOL_NOT_BOUND", `No binding covers the tool ${quoteName(invocation.tool)}.`);
  }
  const args = checkArguments(invocation.arguments, binding.argumentsSchema, limits);
  if (!args.ok) return args;

  const resolved = resolveTarget(binding.target, args.parsed);
  if ("problem" in resolved) return refusal("MCP_TARGET_UNRESOLVED", resolved.problem);

  const argumentsDigest = digestArguments(args.parsed);
  const digestStart = argumentsDigest.slice("sha256:".length, "sha256:".length + 16);
  return {
    ok: true,
    proposal: { action: binding.action, target: resolved.target, parameters: args.parsed },
    trustedContext: {
      tenantId: identity.tenantId,
      actor: identity.actor,
      downstreamTarget: { system: binding.system, operation: binding.operation },
      context: withoutUndefined({
        ingress: "mcp",
        mcp_tool: binding.tool,
        mcp_arguments_digest: argumentsDigest,
        mcp_consequential: [...binding.consequential],
        mcp_server: invocation.server,
        mcp_transport: invocation.transport,
        tool_call_id: invocation.toolCallId,
        claimed_principal: invocation.principal,
        ...deploymentContext(identity),
      }),
      idempotencyKey: invocation.idempotencyKey ?? `mcp-${binding.tool}-${digestStart}`,
    },
    argumentsDigest,
    sentArguments: args.sent,
  };
}
