// Did each sensitive argument come from a place that its binding allows?
import { originProofSchema, originTagsSchema } from "../../host/stamps.js";
import { scalarsIn, valuesAt } from "../../origins/argument-paths.js";
import type { Exposure } from "../../origins/exposure.js";
import type { OriginTag, Sighting } from "../../origins/origin.js";
import { RISK_WORDS } from "../../origins/risks/risk.js";
import { risksIn, textsAs } from "../../origins/risks/risks.js";
import type { CheckReason } from "../../record/decision.js";
import type { CallRecord, CheckPart } from "../../record/record.js";
import { type JsonObject, isJsonObject, own } from "../../util/json.js";
import { isQuotable, listOf, quoteName } from "../../util/text.js";
import type { Binding, SensitiveArgument } from "../policy.js";
import { isNameOf } from "../published-name.js";
import type { Call } from "../request.js";
import { MAX_STAMP_LIFETIME_MS, type StampContext } from "./attestation.js";
import { type CheckResult, argumentField } from "./check.js";
import { hasValidMac, compiledOnUse } from "./signed.js";

const GIVE_THE_MESSAGE =
  'If the user asked for this value, give their message to Gatehouse ("User said" in the panel, or --user-said) and send the call again.';

const NAME_IT = "If the user wants this, they can name the file, link or command in a message.";

const UNSEEN: Partial<Record<string, string>> = {
  powerful_file: "names a file that runs by itself, steers an agent or holds keys, and the user did not name it",
  too_many: "holds too many links, addresses or names to trace",
};

const parseTags = compiledOnUse(originTagsSchema);
const parseProof = compiledOnUse(originProofSchema);

export interface BelievedOrigins {
  tags: CallRecord["originTags"];
  evidence: CallRecord["originEvidence"];
  /** Present if the policy reads it. */
  exposure?: Exposure;
  /** Why the tags that came were not believed. */
  proofProblem?: string;
}

/** A tag counts only under the host's proof. `untrusted_tool` is believed either way, since nobody gains by faking it. */
export function believeOrigins(call: Call, args: JsonObject, context: StampContext): BelievedOrigins {
  const believed: BelievedOrigins = { tags: {}, evidence: {} };
  if (context.binding.sensitive.size === 0 && !context.policy.readsExposure) return believed;
  const proven = provenOrigins(call, context);
  if (context.policy.readsExposure)
    believed.exposure = (typeof proven === "object" && proven.exposure) || { unknown: "unproven" };
  const claimed = isJsonObject(call.originTags) ? call.originTags : {};
  if (typeof proven === "string") believed.proofProblem = proven;

  for (const [name, { kind, onlyRisky }] of context.binding.sensitive) {
    const values = valuesAt(args, name);
    if ((kind ? values.flatMap(scalarsIn).filter((text) => text.trim() !== "") : values).length === 0) continue;
    // The gate reads the value for itself, so that a host cannot pass a risk off as ordinary.
    const isRisky = (text: string): boolean => risksIn(kind!, text, context.policy.root ?? "/").length > 0;
    if (kind && onlyRisky && !textsAs(kind, values).some(isRisky)) continue;
    const tag =
      typeof proven === "object"
        ? own(proven.tags, name)
        : own(claimed, name) === "untrusted_tool"
          ? "untrusted_tool"
          : undefined;
    if (tag) believed.tags[name] = tag;
    believed.evidence[name] = (typeof proven === "object" && own(proven.evidence, name)) || [];
  }
  return believed;
}

function provenOrigins(
  call: Call,
  { binding, argumentsDigest, policy, key, now }: StampContext,
): BelievedOrigins | string | undefined {
  if (call.originTags === undefined) return "the client sent no origin tags";
  if (call.originProof === undefined) return "it came without the host's proof";
  const tags = parseTags(call.originTags).data;
  const proof = parseProof(call.originProof).data;
  if (!tags || !proof || !isJsonObject(call.originProof)) return "the tags or their proof are malformed";
  if (!hasValidMac(key, call.originProof, call.originTags)) return "the proof's MAC does not cover these tags";
  if (proof.issuer !== policy.host.issuer) return "the proof comes from another issuer";
  if (proof.audience !== policy.host.audience) return "the proof is meant for another gate";
  if (!isNameOf(binding.tool, proof.toolName) || proof.argumentsDigest !== argumentsDigest)
    return "the proof is about another call";
  const lifeLeft = Date.parse(proof.expiresAt) - now;
  if (lifeLeft <= 0) return "the proof has expired";
  if (lifeLeft > MAX_STAMP_LIFETIME_MS) return "the proof would last over five minutes";
  return { tags, evidence: proof.evidence ?? {}, exposure: proof.exposure };
}

export function checkOrigins(call: Pick<Call, "stampedBy">, believed: BelievedOrigins, binding: Binding): CheckResult {
  const reasons: CheckReason[] = [];
  const parts: CheckPart[] = [];
  for (const [name, sensitive] of binding.sensitive) {
    const sightings = own(believed.evidence, name);
    if (!sightings) continue;
    const tag = own(believed.tags, name);
    // The deciding sighting comes first, so this holds only if each value is one of the binding's own.
    const isListed = tag === "records" && sensitive.values !== undefined && sightings[0]?.note === "in_binding";
    const passes = isListed || (tag !== undefined && sensitive.origins.includes(tag));
    const detail = isListed
      ? "It is one of the values that the binding lists."
      : `${tag ? `It is ${tag}` : "It has no tag"}; the binding allows ${listOf(sensitive.origins, "or")}.`;
    const advice = passes ? null : wayToTrust(sightings[0]);
    parts.push({
      name,
      status: passes ? "passed" : "failed",
      detail,
      at: sensitive.at,
      ...(advice && { advice }),
    });
    if (!passes)
      reasons.push(originReason({ name, tag, sensitive, sighting: sightings[0] }, call, believed.proofProblem));
  }
  if (parts.length === 0) {
    const detail = [...binding.sensitive.values()].some(({ onlyRisky }) => onlyRisky)
      ? "Nothing in the call reaches out, runs by itself or steers an agent."
      : "The call has no sensitive argument.";
    return { skipped: true, detail, at: binding.at };
  }

  const at = parts.find((part) => part.status === "failed")?.at ?? binding.at;
  const tags = parts.map(({ name }) => `${quoteName(name)} is ${believed.tags[name]}`);
  return {
    reasons,
    parts,
    at,
    detail: reasons.length > 0 ? undefined : `${listOf(tags, "and")}, as the binding allows.`,
  };
}

/** For the operator, and so not in the denial, which a model reads. */
function wayToTrust(sighting: Sighting | undefined): string | null {
  const { origin, note, seen } = sighting ?? {};
  if (origin !== "untrusted_tool" || note || seen?.kind !== "tool" || sighting?.compared) return null;
  const field = seen.field.replace(/\[\d+\]/g, "[]") || "$";
  return `If strangers can write "${field}", this denial is right. Only if none can, list it under "returns" in the binding of ${seen.source}.`;
}

interface FailedArgument {
  name: string;
  tag: OriginTag | undefined;
  sensitive: SensitiveArgument;
  sighting: Sighting | undefined;
}

function originReason(
  { name, tag, sensitive, sighting }: FailedArgument,
  call: Pick<Call, "stampedBy">,
  proofProblem?: string,
): CheckReason {
  const subject = `Argument ${quoteName(name)}`;
  const field = argumentField(name);
  if (tag === undefined && proofProblem) {
    const remedy = "Have the host stamp this very call, and send its tags and proof unchanged.";
    return {
      code: "missing_origin",
      verdict: "BLOCK",
      field,
      detail: "unproven",
      message: `${subject} has no tag that counts: ${proofProblem}.`,
      remedy,
    };
  }
  if (sighting?.note === "tracker_full") {
    const message = `${subject} cannot be traced: this conversation has filled the origin tracker's memory.`;
    const remedy =
      "Have a person approve this call. Then start a new conversation, or have the operator raise limits.originMemory.";
    return { code: "missing_origin", verdict: "ESCALATE", field, detail: "tracker_full", message, remedy };
  }
  if (sighting?.note === "forgotten") {
    const message = `${subject} cannot be traced: the gate no longer knows an earlier part of this conversation.`;
    const remedy = "Start a new conversation, or have a person approve this call.";
    return { code: "missing_origin", verdict: "ESCALATE", field, detail: "forgotten", message, remedy };
  }

  // A stand-in may simply not have seen the user's message, so there a person decides.
  const userMayHaveSaidIt = call.stampedBy === "stand-in" && (tag === undefined || tag === "composed");
  const judged = userMayHaveSaidIt
    ? { verdict: "ESCALATE" as const, remedy: GIVE_THE_MESSAGE }
    : { verdict: sensitive.otherwise };
  if (sighting?.risk && (tag === undefined || tag === "untrusted_tool")) {
    const does = `${subject} ${RISK_WORDS[sighting.risk]}`;
    if (tag) {
      const message = `${does}. That ${whence(tag, sighting)} (${tag}), and not from the user.`;
      return { code: "untrusted_origin", field, detail: tag, message, ...judged };
    }
    const message = `${does}, and the user did not ask for that by name.`;
    return { code: "missing_origin", field, detail: sighting.risk, message, remedy: NAME_IT, ...judged };
  }
  if (tag === undefined) {
    const why = sighting
      ? (UNSEEN[sighting.note ?? ""] ?? "is or holds a link, address or number that was seen nowhere")
      : "has no origin tag";
    return { code: "missing_origin", field, message: `${subject} ${why}.`, ...judged };
  }
  const takesAnyOther =
    sensitive.kind && sensitive.origins.includes("listed") && sensitive.origins.includes("composed");
  const wanted = takesAnyOther ? "and not from the user" : `but has to be ${listOf(sensitive.origins, "or")}`;
  const message = `${subject} ${whence(tag, sighting)} (${tag}), ${wanted}.`;
  const remedy = tag === "untrusted_tool" ? undefined : "Ask the user to give the value themselves.";
  return { code: "untrusted_origin", field, detail: tag, message, remedy, ...judged };
}

function whence(tag: OriginTag, sighting: Sighting | undefined): string {
  if (tag === "composed") return "traces to nothing that was said or read";
  if (tag === "user") return "came from the user's message";
  const seen = sighting?.seen;
  if (!seen) return "came from tool output";
  const source = seen.kind === "description" ? `the description of ${quoteName(seen.source)}` : quoteName(seen.source);
  // What looks like a field in plain text may be a stranger's words.
  return isQuotable(seen.field) && seen.kind === "tool"
    ? `came from ${quoteName(seen.field)} in the result of ${source}`
    : `came from ${source}`;
}
