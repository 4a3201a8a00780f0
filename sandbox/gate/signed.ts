import type { HostKey } from "../host/stamps.js";
import type { JsonObject } from "../intent/json.js";
import { copyArguments } from "../intent/limits.js";

const STAMP_LIMITS = { bytes: 1024 * 1024, depth: 8, entries: 20_000 };

/** Whether the MAC covers every other field that came, known to us or not, together with `alongside`. */
export function hasValidMac(key: HostKey, stamp: JsonObject, alongside: JsonObject = {}): boolean {
  const { mac, ...fields } = stamp;
  const signed = copyArguments({ ...fields, ...alongside }, STAMP_LIMITS);
  return signed.ok && typeof mac === "string" && key.verifies(signed.arguments, mac);
}
