import type { ArgumentsSchema } from "../guard/arguments.js";
import { type McpToolBinding, bindMcpInvocation } from "../guard/bind.js";
import type { Runtime } from "../guard/runtime.js";
import type { HostKey } from "../host/stamps.js";
import { digestArguments } from "../intent/canonical.js";
import { type Intent, captureIntent } from "../intent/intent.js";
import { copyArguments } from "../intent/limits.js";
import type { CallRecord, SwitchableCheck } from "../record/record.js";
import type { ExpiringMap } from "../util/expiring-map.js";
import { own } from "../util/json.js";
import { type StampContext, checkAttestation } from "./checks/attestation.js";
import { type CheckResult, reasonFromRefusal, shortHash } from "./checks/check.js";
import { checkDefinition } from "./checks/definition.js";
import { believeOrigins, checkOrigins } from "./checks/origins.js";
import { checkRules } from "./checks/rules.js";
import type { Facts } from "./condition.js";
import { GateDecision } from "./decision.js";
import type { Binding, Policy } from "./policy.js";
import type { Call } from "./request.js";
import type { Tool } from "./tool.js";

const ANY_ARGUMENTS: ArgumentsSchema = { safeParse: (data) => ({ success: true, data }) };
const SWITCHED_OFF: CheckResult = { skipped: true, detail: "Unsafe: this check is switched off." };

export interface GateState {
  policy: Policy;
  tool: Tool | undefined;
  key: HostKey;
  runtime: Runtime;
  usedNonces: ExpiringMap<true>;
  idempotencyKey: (tool: string, intentId: string) => string;
  locksOff: readonly SwitchableCheck[];
}

/** Binds and hashes the call, then tries every check, so that all that fail are reported together. It runs nothing. */
export function judge(
  call: Call,
  { policy, tool, key, runtime, usedNonces, idempotencyKey, locksOff }: GateState,
): GateDecision {
  const decision = new GateDecision();
  if (call.malformed) {
    decision.note("bind", {
      reasons: [{ code: "malformed_request", verdict: "REFUSED", field: "params", message: call.malformed }],
    });
    return decision;
  }

  const binding = (decision.binding = policy.bindings.get(call.tool));
  const intentId = runtime.newId();
  const bound = bindMcpInvocation(
    withSchema(binding, tool),
    {
      tool: call.tool,
      arguments: call.arguments,
      server: tool?.server,
      transport: call.transport,
      toolCallId: call.toolCallId,
      idempotencyKey: idempotencyKey(call.tool, intentId),
    },
    policy.identity,
    policy.limits,
  );
  if (!bound.ok || !binding) {
    const copy = copyArguments(call.arguments, policy.limits);
    decision.arguments = copy.ok ? copy.arguments : undefined;
    decision.note("bind", {
      reasons: bound.ok ? [] : [{ ...reasonFromRefusal(bound, "REFUSED"), detail: copy.ok ? undefined : "unreadable" }],
      at: binding?.at ?? policy.toolsAt,
    });
    return decision;
  }
  decision.arguments = bound.sentArguments;
  decision.argumentsDigest = bound.argumentsDigest;
  decision.note("bind", { detail: "The arguments fit the schema, and the target is resolved.", at: binding.at });

  const now = runtime.now();
  const captured = captureIntent(bound.proposal, bound.trustedContext, {
    intentId,
    now,
    ttlSeconds: policy.intentTtlSeconds,
  });
  decision.captured = captured;
  decision.note("hash", {
    detail: `The intent is frozen, and hashes to ${shortHash(captured.intentHash)}`,
    at: binding.at,
  });

  const definition = checkDefinition(tool, binding);
  if (definition) decision.note("definition", definition);
  decision.definitionChange = tool?.definitionChange;

  const argumentsDigest =
    bound.sentArguments === bound.proposal.parameters ? bound.argumentsDigest : digestArguments(bound.sentArguments);
  const context: StampContext = { binding, argumentsDigest, policy, key, now };
  decision.note(
    "attestation",
    locksOff.includes("attestation") ? SWITCHED_OFF : checkAttestation(call, context, usedNonces),
  );

  const believed = believeOrigins(call, bound.sentArguments, context);
  decision.originTags = believed.tags;
  decision.originEvidence = believed.evidence;
  decision.note("origins", locksOff.includes("origins") ? SWITCHED_OFF : checkOrigins(call, believed, binding));

  decision.note(
    "rules",
    locksOff.includes("rules") ? SWITCHED_OFF : checkRules(factsOf(call.tool, captured.intent, decision), policy),
  );
  return decision;
}

/** The binding's own schema, else its tool's. A binding with neither serves scripted results, and takes anything. */
export function withSchema(binding: Binding | undefined, tool: Tool | undefined): McpToolBinding | undefined {
  // A schema that nobody has accepted must not be what refuses a call: the change itself is the reason to give.
  const ofTool = tool?.definitionChange ? undefined : tool?.argumentsSchema;
  return binding && { ...binding, argumentsSchema: binding.argumentsSchema ?? ofTool ?? ANY_ARGUMENTS };
}

export function factsOf(
  tool: string,
  intent: Pick<Intent, "action" | "actor">,
  tagged: Pick<CallRecord, "originTags" | "originEvidence">,
): Facts {
  const origins = Object.keys(tagged.originEvidence).map(
    (name) => [name, own(tagged.originTags, name) ?? "none"] as const,
  );
  return {
    tool,
    action: intent.action.type,
    target: intent.action.resource,
    args: intent.action.parameters,
    origins: Object.fromEntries(origins),
    actor: intent.actor,
  };
}
