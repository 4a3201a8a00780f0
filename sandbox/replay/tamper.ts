import { STAMP_KEYS } from "../host/stamps.js";
import type { Tamper } from "../scenario/scenario-schema.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";

/** The host's stamps as an attacker between host and gate would send them. The attacker has no key. */
export function tamperWith(
  stamps: JsonObject,
  tamper: Tamper,
  stampsOf: (step: string) => JsonObject | undefined,
): JsonObject {
  const meta = new Map<string, Json | undefined>(Object.entries(stamps));
  const change = (stamp: keyof typeof STAMP_KEYS, fields: Json): void => {
    const [key] = STAMP_KEYS[stamp];
    const current = meta.get(key);
    meta.set(key, isJsonObject(fields) && isJsonObject(current) ? { ...current, ...fields } : fields);
  };

  const [attestationKey] = STAMP_KEYS.attestation;
  if (tamper.receipt !== undefined) change("receipt", tamper.receipt);
  if (tamper.attestationFrom) meta.set(attestationKey, stampsOf(tamper.attestationFrom)?.[attestationKey]);
  if (tamper.attestation) change("attestation", tamper.attestation);
  if (tamper.originTags) change("originTags", tamper.originTags);
  for (const stamp of tamper.drop ?? []) change(stamp, null);
  return Object.fromEntries(
    [...meta].flatMap(([key, value]) => (value === undefined || value === null ? [] : [[key, value]])),
  );
}
