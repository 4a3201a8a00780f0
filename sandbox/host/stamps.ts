// The wire form of what the host puts in `params._meta`, and the MAC over it.
import { type KeyObject, createHmac, createSecretKey, randomBytes, timingSafeEqual } from "node:crypto";
import * as z from "zod";
import { jcs } from "../intent/canonical.js";
import { exposureSchema } from "../origins/exposure.js";
import { originTagSchema, sightingSchema } from "../origins/origin.js";
import { type Json, type JsonObject, own } from "../util/json.js";

const NAMESPACE = "io.modelcontextprotocol/";

/** Each stamp's bare key, then its namespaced one. The bare key wins. */
export const STAMP_KEYS = {
  receipt: ["aiInvocation", `${NAMESPACE}aiInvocation`],
  attestation: ["channelPolicyAttestation", `${NAMESPACE}channel-policy-attestation`],
  originTags: ["originTags", `${NAMESPACE}originTags`],
  originProof: ["originProof", `${NAMESPACE}originProof`],
} as const;

export const STAMP_LIFETIME_MS = 60_000;

export function readStamp(meta: JsonObject, stamp: keyof typeof STAMP_KEYS): Json | undefined {
  const [bare, namespaced] = STAMP_KEYS[stamp];
  return Object.hasOwn(meta, bare) ? meta[bare] : own(meta, namespaced);
}

const AUTHORIZING_KEYS = new Set<string>([
  ...STAMP_KEYS.attestation,
  ...STAMP_KEYS.originTags,
  ...STAMP_KEYS.originProof,
]);

/** Everything in `_meta` but the attestation, the tags and their proof. */
export function withoutAuthorizingStamps(meta: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(meta).filter(([key]) => !AUTHORIZING_KEYS.has(key)));
}

const name = z.string().min(1).max(256);
const instant = z.iso.datetime({ offset: true });

export const attestationSchema = z.object({
  channel: name,
  toolName: name,
  argumentsDigest: name,
  issuer: name,
  audience: name,
  issuedAt: instant,
  expiresAt: instant,
  nonce: name,
  optInState: z.object({ optedIn: z.boolean() }).optional(),
  templateValidity: z.object({ valid: z.boolean() }).optional(),
  schemaCorrectness: z.object({ valid: z.boolean() }).optional(),
  senderReputation: z.object({ score: z.number() }).optional(),
  mac: z.string(),
});
export type Attestation = z.infer<typeof attestationSchema>;

/** Its MAC is over the other fields together with `originTags`, which travels beside it. */
export const originProofSchema = z.object({
  toolName: name,
  argumentsDigest: name,
  issuer: name,
  audience: name,
  expiresAt: instant,
  evidence: z.record(z.string(), z.array(sightingSchema)).optional(),
  exposure: exposureSchema.optional(),
  mac: z.string(),
});

export const originTagsSchema = z.record(z.string(), originTagSchema);

/** The secret that host and gate share. It is in no property, so it cannot reach a log by accident. */
export class HostKey {
  readonly #secret: KeyObject;
  /** Where host and gate share this object, a call's two stamps are checked right after they were signed. */
  #latest: { text: string; mac: string }[] = [];

  /** With no secret given, a random one that lasts as long as this object. */
  constructor(secret?: string) {
    if (secret === "") throw new RangeError("The host's secret cannot be empty.");
    this.#secret = createSecretKey(secret === undefined ? randomBytes(32) : Buffer.from(secret));
  }

  /** Hex HMAC-SHA256 over the RFC 8785 form of the fields. */
  sign(fields: object): string {
    const text = jcs(fields);
    const known = this.#latest.find((signed) => signed.text === text);
    if (known) return known.mac;
    const mac = createHmac("sha256", this.#secret).update(text).digest("hex");
    this.#latest = [{ text, mac }, ...this.#latest.slice(0, 1)];
    return mac;
  }

  verifies(fields: object, mac: string): boolean {
    const expected = Buffer.from(this.sign(fields));
    const given = Buffer.from(mac);
    return given.length === expected.length && timingSafeEqual(given, expected);
  }
}
