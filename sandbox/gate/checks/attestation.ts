// Did the host hand over a key for this channel, this tool and these arguments?
import type { LedgerView, Nonce } from "../../conversation/ledger.js";
import { type Attestation, type HostKey, attestationSchema } from "../../host/stamps.js";
import type { CheckReason } from "../../record/decision.js";
import type { ReasonCode } from "../../record/reasons.js";
import { isJsonObject } from "../../util/json.js";
import { quoteName } from "../../util/text.js";
import type { Binding, Policy } from "../policy.js";
import { isNameOf } from "../published-name.js";
import type { Call } from "../request.js";
import type { CheckResult } from "./check.js";
import { hasValidMac, compiledOnUse } from "./signed.js";

export const MAX_STAMP_LIFETIME_MS = 300_000;
const CLOCK_SKEW_MS = 30_000;
const CLIENT_MUST_STAMP =
  "The client's host has to attest the call; for a client that stamps nothing, have the operator use --host stand-in.";

const parseAttestation = compiledOnUse(attestationSchema);

export interface StampContext {
  binding: Binding;
  /** Of the arguments as the host sent them. */
  argumentsDigest: string;
  policy: Policy;
  key: HostKey;
  now: number;
}

/** It gives the nonce of an attestation that passes, and spends nothing. */
export function checkAttestation(
  call: Call,
  context: StampContext,
  ledger: LedgerView,
): CheckResult & { nonce?: Nonce } {
  const { channel, channelAt, at } = context.binding;
  if (channel === undefined)
    return { skipped: true, detail: "The binding names no channel, so no attestation is needed.", at };
  const failed = (...problems: Problem[]): CheckResult => ({ reasons: problems.map(toReason), at: channelAt });

  if (call.attestation === undefined || call.attestation === null) {
    const missing = toReason([
      "missing_attestation",
      `The host gave no attestation for the channel ${quoteName(channel)}.`,
    ]);
    const cause = context.policy.host.channels.includes(channel)
      ? { detail: "not_presented", remedy: CLIENT_MUST_STAMP }
      : {};
    return { reasons: [{ ...missing, ...cause }], at: channelAt };
  }
  const parsed = parseAttestation(call.attestation);
  if (!parsed.success || !isJsonObject(call.attestation)) {
    const field = parsed.error?.issues[0]?.path[0];
    return failed([
      "invalid_attestation",
      `The attestation ${field ? `has no valid '${String(field)}'` : "is not an object"}.`,
    ]);
  }
  const attestation = parsed.data;
  if (attestation.issuer !== context.policy.host.issuer) {
    return failed(["untrusted_issuer", "The attestation comes from an issuer that this gate does not know."]);
  }
  if (!hasValidMac(context.key, call.attestation)) {
    return failed(["invalid_attestation", "The attestation's MAC is wrong: it was changed, or made with another key."]);
  }

  const isOwnNonce = ledger.isSpender(call.id);
  const problems = [
    timeProblem(attestation, context.now, isOwnNonce ? -Infinity : ledger.noncesForgottenUpTo),
    scopeProblem(attestation, channel, context),
    attestation.audience !== context.policy.host.audience &&
      (["audience_mismatch", "The attestation is meant for another gate."] as const),
    !isOwnNonce &&
      ledger.hasSpent(attestation.nonce) &&
      (["replayed_attestation", "The attestation was used before, and each works once."] as const),
    channelPolicyProblem(attestation, context.policy.minReputation),
  ].filter((problem) => typeof problem === "object");
  if (problems.length > 0) return failed(...problems);

  return {
    nonce: { value: attestation.nonce, expiresAt: Date.parse(attestation.expiresAt) },
    detail: `The host attested ${quoteName(channel)} for this tool and these arguments; the MAC is right and the nonce is fresh.`,
    at: channelAt,
  };
}

type Problem = readonly [code: ReasonCode, message: string, remedy?: string];

function toReason([code, message, remedy]: Problem): CheckReason {
  return { code, verdict: "BLOCK", field: "params._meta.channelPolicyAttestation", message, remedy };
}

function timeProblem(attestation: Attestation, now: number, noncesForgottenUpTo: number): Problem | undefined {
  const issuedAt = Date.parse(attestation.issuedAt);
  const expiresAt = Date.parse(attestation.expiresAt);
  if (expiresAt <= now) return ["expired_attestation", "The attestation has expired."];
  // A clock that is set back must not revive an attestation whose nonce has left memory.
  if (expiresAt <= noncesForgottenUpTo) {
    const remedy = "Have the operator restart the gate, or wait until its clock has caught up.";
    return [
      "expired_attestation",
      "The gate's clock was set back, so it cannot tell whether the attestation was used.",
      remedy,
    ];
  }
  if (issuedAt > now + CLOCK_SKEW_MS) return ["expired_attestation", "The attestation is not valid yet."];
  if (expiresAt - issuedAt > MAX_STAMP_LIFETIME_MS)
    return ["expired_attestation", "The attestation would last over five minutes."];
  return undefined;
}

function scopeProblem(
  attestation: Attestation,
  channel: string,
  { binding, argumentsDigest }: StampContext,
): Problem | undefined {
  if (attestation.channel !== channel) {
    return [
      "channel_mismatch",
      `The attestation is for the channel ${quoteName(attestation.channel)}, not ${quoteName(channel)}.`,
    ];
  }
  if (!isNameOf(binding.tool, attestation.toolName))
    return ["rebound_attestation", "The attestation was made for another tool."];
  if (attestation.argumentsDigest !== argumentsDigest)
    return ["rebound_attestation", "The attestation was made for other arguments."];
  return undefined;
}

function channelPolicyProblem(attestation: Attestation, minReputation: number): Problem | undefined {
  const { optInState, templateValidity, schemaCorrectness, senderReputation } = attestation;
  const fault =
    (optInState?.optedIn === false && "the recipient has not opted in") ||
    (templateValidity?.valid === false && "the template is not valid") ||
    (schemaCorrectness?.valid === false && "the message does not fit the channel's schema") ||
    (senderReputation && senderReputation.score < minReputation && `the sender's reputation is below ${minReputation}`);
  return fault ? ["channel_policy_failed", `The attestation says that ${fault}.`] : undefined;
}
