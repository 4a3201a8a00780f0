// The host's word on one call: an attestation of its channel, and the proof of its origin tags.
import type { Runtime } from "../guard/runtime.js";
import type { HostPolicy } from "../origins/policy.js";
import type { Origins } from "../origins/tags.js";
import type { JsonObject } from "../util/json.js";
import { isoTime } from "../util/time.js";
import { type HostKey, STAMP_LIFETIME_MS } from "./stamps.js";

export function signedStamps(
  toolName: string,
  { argumentsDigest, originTags, evidence, exposure }: Origins & { argumentsDigest: string },
  { key, policy, runtime }: { key: HostKey; policy: HostPolicy; runtime: Runtime },
): JsonObject {
  const { issuer, audience, channels } = policy.host;
  const { channel, sensitive } = policy.bindings.get(toolName) ?? {};
  const now = runtime.now();
  const expiresAt = isoTime(now + STAMP_LIFETIME_MS);
  const meta: JsonObject = {};

  if (channel !== undefined && channels.includes(channel)) {
    const [issuedAt, nonce] = [isoTime(now), runtime.newId()];
    const attestation: JsonObject = {
      channel,
      toolName,
      argumentsDigest,
      issuer,
      audience,
      expiresAt,
      issuedAt,
      nonce,
    };
    attestation["mac"] = key.sign(attestation);
    meta["channelPolicyAttestation"] = attestation;
  }
  if (exposure ?? (sensitive && sensitive.size > 0)) {
    const proof: JsonObject = { toolName, argumentsDigest, issuer, audience, expiresAt, evidence };
    if (exposure) proof["exposure"] = exposure;
    proof["mac"] = key.sign({ originTags, ...proof });
    meta["originTags"] = originTags;
    meta["originProof"] = proof;
  }
  return meta;
}
