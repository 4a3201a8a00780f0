// The one decision. It does no I/O and changes nothing: spending, claiming and dispatching come after it.
import type { EventOf } from "../conversation/events.js";
import { type LedgerView, type Nonce, repeatKeyOf } from "../conversation/ledger.js";
import type { ArgumentsSchema } from "../guard/arguments.js";
import { type McpToolBinding, bindMcpInvocation } from "../guard/bind.js";
import type { HostKey } from "../host/stamps.js";
import { digestArguments } from "../intent/canonical.js";
import { captureIntent } from "../intent/intent.js";
import { copyArguments } from "../intent/limits.js";
import type { CheckReason, Checked, RecordedDecision } from "../record/decision.js";
import type { SwitchableCheck } from "../record/record.js";
import { CheckList } from "./check-list.js";
import { checkApproval } from "./checks/approval.js";
import { type StampContext, checkAttestation } from "./checks/attestation.js";
import { type CheckResult, reasonFromRefusal, shortHash } from "./checks/check.js";
import { checkDefinition } from "./checks/definition.js";
import { checkLimits } from "./checks/limits.js";
import { believeOrigins, checkOrigins } from "./checks/origins.js";
import { checkPrivacy } from "./checks/privacy.js";
import { checkRepeat } from "./checks/repeat.js";
import { checkRules } from "./checks/rules.js";
import { factsOf } from "./condition.js";
import type { Binding, Policy } from "./policy.js";
import type { Call } from "./request.js";
import type { Tool } from "./tool.js";

const ANY_ARGUMENTS: ArgumentsSchema = { safeParse: (data) => ({ success: true, data }) };
const UNBOUND: CheckReason = {
  code: "MCP_TOOL_NOT_BOUND",
  verdict: "ESCALATE",
  message: "The tool has no binding, so nothing has checked its arguments.",
};
const BIND_IT =
  "The user can bind an MCP server's tools with `gatehouse import`, and any other tool under `tools` in gatehouse.yaml.";
const SWITCHED_OFF: CheckResult = { skipped: true, detail: "Unsafe: this check is switched off." };

/** All that a decision depends on, besides the policy and the call. */
export interface GateState {
  now: number;
  key: HostKey;
  ledger: LedgerView;
  /** What stands behind the call's name. */
  tool: Tool | undefined;
  /** Nothing is enforced, so nobody is asked. */
  auditOnly?: boolean;
  /** Whether there is a panel to send a person to. */
  hasPanel?: boolean;
  /** The gate runs inside the server that it guards. */
  isEmbedded?: boolean;
  /** For the lessons, and for mocks only. */
  broken?: { checksOff: readonly SwitchableCheck[]; overrules: boolean };
}

export interface GateDecision extends RecordedDecision {
  binding?: Binding;
  /** What the configuration and the conversation say, whatever a person has answered. */
  beforeApproval: Checked;
  /** The attestation's, if that is valid. Whoever acts on the decision spends it. */
  nonce?: Nonce;
  /** The hold that stops this call, or the approval that lets it through. */
  restsOn?: EventOf<"lost" | "approved">;
}

/** Binds and hashes the call, then tries every check, so that all that fail are reported together. */
export function decide(policy: Policy, state: GateState, call: Call): GateDecision {
  const list = new CheckList();
  if (call.malformed) {
    const message = call.malformed;
    list.note("bind", { reasons: [{ code: "malformed_request", verdict: "REFUSED", field: "params", message }] });
    return refused(list.soFar);
  }

  const { tool, key, ledger, broken } = state;
  const { transport, toolCallId, idempotencyKey } = call;
  const isBound = policy.bindings.has(call.tool);
  const binding = policy.bindings.get(call.tool) ?? ((tool ?? policy.agent) && policy.bindingForUnbound?.(call.tool));
  const bound = bindMcpInvocation(
    binding && withSchema(binding, tool),
    { tool: call.tool, arguments: call.arguments, server: tool?.server, transport, toolCallId, idempotencyKey },
    policy.identity,
    policy.limits,
  );
  if (!bound.ok || !binding) {
    const copy = copyArguments(call.arguments, policy.limits);
    list.note("bind", {
      reasons: bound.ok ? [] : [{ ...reasonFromRefusal(bound, "REFUSED"), detail: copy.ok ? undefined : "unreadable" }],
      at: binding?.at ?? policy.toolsAt,
    });
    return { ...refused(list.soFar), binding, arguments: copy.ok ? copy.arguments : undefined };
  }
  const { proposal, sentArguments, argumentsDigest } = bound;
  list.note(
    "bind",
    isBound
      ? { detail: "The arguments fit the schema, and the target is resolved.", at: binding.at }
      : { reasons: [policy.agent ? { ...UNBOUND, remedy: BIND_IT } : UNBOUND], at: binding.at },
  );

  const { intentId, at: arrivedAt } = call;
  const ttlSeconds = policy.intentTtlSeconds;
  const captured = captureIntent(proposal, bound.trustedContext, { intentId, now: arrivedAt, ttlSeconds });
  list.note("hash", {
    detail: `The intent is frozen, and hashes to ${shortHash(captured.intentHash)}`,
    at: binding.at,
  });
  list.note("definition", checkDefinition(tool, binding));

  const isOn = (check: SwitchableCheck): boolean => !broken?.checksOff.includes(check);
  const sentDigest = sentArguments === proposal.parameters ? argumentsDigest : digestArguments(sentArguments);
  const stamps: StampContext = { binding, argumentsDigest: sentDigest, policy, key, now: arrivedAt };
  const attested = isOn("attestation") ? checkAttestation(call, stamps, ledger) : undefined;
  list.note("attestation", attested ?? SWITCHED_OFF);

  const believed = believeOrigins(call, sentArguments, stamps);
  const { exposure } = believed;
  const facts = factsOf(call.tool, captured.intent, {
    originTags: believed.tags,
    originEvidence: believed.evidence,
    exposure,
  });
  list.note("origins", isOn("origins") ? checkOrigins(call, believed, binding) : SWITCHED_OFF);
  if (isOn("origins")) list.note("limits", checkLimits(sentArguments, binding, tool, policy));
  list.note("privacy", checkPrivacy(facts, exposure, binding));
  list.note("rules", isOn("rules") ? checkRules(facts, policy, isBound) : SWITCHED_OFF);
  const overruled = broken?.overrules ? list.overrule() : [];

  const hold = ledger.holdOn(repeatKeyOf({ tool: call.tool, argumentsDigest }));
  list.note("repeat", checkRepeat(hold, binding, state.hasPanel));

  const beforeApproval = list.soFar;
  const asked = state.auditOnly
    ? undefined
    : checkApproval(call.id, captured.intent, beforeApproval, state, policy.agent !== undefined);
  if (asked?.used) list.overrule("ESCALATE");
  list.note("approval", asked);

  const { verdict, checks, reasons } = list.soFar;
  return {
    verdict,
    checks,
    reasons,
    originTags: believed.tags,
    originEvidence: believed.evidence,
    exposure,
    binding,
    arguments: sentArguments,
    argumentsDigest,
    captured,
    definitionChange: tool?.definitionChange,
    overruled,
    approval: asked?.approval ?? null,
    beforeApproval,
    nonce: attested?.nonce,
    restsOn: asked?.used ?? hold,
  };
}

function refused(checked: Checked): GateDecision {
  return {
    ...checked,
    beforeApproval: checked,
    argumentsDigest: null,
    originTags: {},
    originEvidence: {},
    overruled: [],
    approval: null,
  };
}

/** The binding's own schema, else its tool's. A binding with neither serves scripted results, and takes anything. */
function withSchema(binding: Binding, tool: Tool | undefined): McpToolBinding {
  // A schema that nobody has accepted must not be what refuses a call: the change itself is the reason to give.
  const ofTool = tool?.definitionChange ? undefined : tool?.argumentsSchema;
  return { ...binding, argumentsSchema: binding.argumentsSchema ?? ofTool ?? ANY_ARGUMENTS };
}
