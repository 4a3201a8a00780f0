// Judges recorded calls again under another configuration, without running anything.
import type { Config } from "../config/config.js";
import { type CheckResult, type CheckReason, reasonFromRefusal } from "../gate/checks/check.js";
import { checkDefinition } from "../gate/checks/definition.js";
import { type BelievedOrigins, checkOrigins } from "../gate/checks/origins.js";
import { checkRules } from "../gate/checks/rules.js";
import { strictest } from "../gate/decision.js";
import { factsOf, withSchema } from "../gate/judge.js";
import type { Binding } from "../gate/policy.js";
import { reasonsInWords } from "../gate/summary.js";
import { bindMcpInvocation } from "../guard/bind.js";
import { Interceptor, type Tagging } from "../host/interceptor.js";
import { HostKey } from "../host/stamps.js";
import type { ReasonCode } from "../record/reasons.js";
import type { CallRecord, Place } from "../record/record.js";
import type { Tools } from "../runtime/tools.js";
import { type JsonObject, holdsValue, own } from "../util/json.js";
import { replayInto } from "./from-records.js";
import type { VerdictChange } from "./verdict-change.js";

/** What happened to the call on its way, which no configuration would have changed. */
const LASTING = new Set<string>([
  "outcome_unresolved",
  "INTENT_BINDING_MISMATCH",
  "MCP_ARGUMENTS_MISMATCH",
  "AUTHORIZATION_INVALID",
] satisfies ReasonCode[]);

export interface RecordedConversation {
  records: readonly CallRecord[];
  /** Whether the records hold all that the host saw, so that origins can be worked out afresh. */
  complete: boolean;
}

export function rejudge({ records, complete }: RecordedConversation, config: Config, tools: Tools): VerdictChange[] {
  const retraced = complete ? replayInto(new Interceptor({ key: new HostKey(), policy: () => config }), records) : [];
  return records.flatMap((record, index) => {
    const isComparable =
      record.mode !== "trust-receipt" && record.locksOff.length === 0 && !record.reasons.some(isUnreadable);
    if (!isComparable) return [];
    // An approval is not the configuration's doing: what it said was ESCALATE.
    const was = record.verdict === "ALLOW" && record.approval ? "ESCALATE" : record.verdict;
    const checks = checksOf(record, retraced[index], config, tools);
    const reasons = checks.flatMap((check) => check.reasons ?? []);
    const now = strictest(reasons);
    if (now === was) return [];
    const deciding = checks.find((check) => check.reasons?.some((reason) => reason.verdict === now));
    return [
      {
        id: record.id,
        tool: record.tool,
        was,
        now,
        why: reasonsInWords(reasons) || "every check passes now",
        at: deciding?.at ?? formerObjector(record, config) ?? checks.at(-1)?.at,
      },
    ];
  });
}

/** Where the rule or binding that used to stop the call stands today. */
function formerObjector({ tool, steps }: CallRecord, { rules, bindings }: Config): Place | undefined {
  const check = steps.find(({ status }) => status === "failed");
  const part = check?.parts?.find(({ status }) => status === "failed")?.name;
  const binding = bindings.get(tool);
  return check?.name === "rules"
    ? rules.find(({ id }) => id === part)?.at
    : (binding?.sensitive.get(part ?? "")?.at ?? binding?.at);
}

function isUnreadable({ code, detail }: CallRecord["reasons"][number]): boolean {
  return code === "malformed_request" || detail === "unreadable";
}

function checksOf(record: CallRecord, retraced: Tagging | undefined, config: Config, tools: Tools): CheckResult[] {
  const binding = config.bindings.get(record.tool);
  const bound = bindMcpInvocation(withSchema(binding, tools.get(record.tool)), record, config.identity, config.limits);
  if (!bound.ok || !binding)
    return [{ reasons: bound.ok ? [] : [reasonFromRefusal(bound, "REFUSED")], at: binding?.at ?? config.toolsAt }];

  const believed = originsOf(record, retraced, binding, bound.sentArguments);
  const { action: type, target: resource, parameters } = bound.proposal;
  const tagged = { originTags: believed.tags, originEvidence: believed.evidence };
  return [
    { reasons: carriedOver(record, ({ code }) => LASTING.has(code)), at: binding.at },
    // A replay's tools are redefined by its script, which a record does not hold.
    record.conversation.kind === "replay"
      ? {
          reasons: binding.entry.pin ? carriedOver(record, ({ code }) => code === "definition_changed") : [],
          at: binding.at,
        }
      : (checkDefinition(tools.get(record.tool), binding) ?? {}),
    { reasons: attestationReasons(record, binding, config), at: binding.channelAt },
    checkOrigins(record, believed, binding),
    checkRules(
      factsOf(record.tool, { action: { type, resource, parameters }, actor: config.identity.actor }, tagged),
      config,
    ),
  ];
}

function attestationReasons(record: CallRecord, { channel }: Binding, config: Config): CheckReason[] {
  if (channel === undefined) return [];
  const tampering = carriedOver(record, ({ code, field, detail }) =>
    code === "missing_attestation" ? detail === "not_presented" : field === "params._meta.channelPolicyAttestation",
  );
  if (tampering.length > 0 || config.host.channels.includes(channel)) return tampering;
  return [
    { code: "missing_attestation", verdict: "BLOCK", message: `The host does not attest the channel '${channel}'.` },
  ];
}

function originsOf(
  record: CallRecord,
  retraced: Tagging | undefined,
  binding: Binding,
  args: JsonObject,
): BelievedOrigins {
  const unproven = record.reasons.some(({ detail }) => detail === "unproven");
  const believed: BelievedOrigins = {
    tags: {},
    evidence: {},
    proofProblem: unproven ? "it had no valid proof" : undefined,
  };
  for (const name of binding.sensitive.keys()) {
    if (!holdsValue(own(args, name))) continue;
    // Descriptions, resources and prompts are in no record, so what was seen in them stays as it was.
    const seenElsewhere = own(record.originEvidence, name)?.some(
      ({ seen }) => seen && seen.kind !== "tool" && seen.kind !== "user",
    );
    const { originTags, evidence } =
      retraced && !unproven && !seenElsewhere
        ? retraced
        : { originTags: record.originTags, evidence: record.originEvidence };
    const tag = own(originTags, name);
    if (tag) believed.tags[name] = tag;
    believed.evidence[name] = own(evidence, name) ?? [];
  }
  return believed;
}

function carriedOver({ reasons }: CallRecord, keep: (reason: CallRecord["reasons"][number]) => boolean): CheckReason[] {
  return reasons.filter(keep).map((reason) => ({ ...reason, code: reason.code as ReasonCode, verdict: "BLOCK" }));
}
