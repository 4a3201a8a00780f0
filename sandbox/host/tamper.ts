import type { Tampering } from "../conversation/events.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { STAMP_KEYS } from "./stamps.js";

/** A script's attacker between host and gate. It has no key, but it has seen every stamp go by. */
export class Tamperer {
  readonly #stamps = new Map<string, JsonObject>();

  send(
    callId: string,
    args: JsonObject,
    stamps: JsonObject,
    tampering: Tampering | undefined,
  ): { arguments: JsonObject; _meta: JsonObject } {
    this.#stamps.set(callId, stamps);
    if (!tampering) return { arguments: args, _meta: stamps };
    return {
      arguments: { ...args, ...tampering.args },
      _meta: tamperWith(stamps, tampering, (id) => this.#stamps.get(id)),
    };
  }
}

function tamperWith(
  stamps: JsonObject,
  tamper: Tampering,
  stampsOf: (callId: string) => JsonObject | undefined,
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
