import * as z from "zod";
import type { HostKey } from "../../host/stamps.js";
import { copyArguments } from "../../intent/limits.js";
import type { JsonObject, Json } from "../../util/json.js";

const STAMP_LIMITS = { bytes: 1024 * 1024, depth: 8, entries: 20_000 };

/** Whether the MAC covers every other field that came, known to us or not, together with `originTags` if they are given. */
export function hasValidMac(key: HostKey, stamp: JsonObject, originTags?: Json): boolean {
  const { mac } = stamp;
  const fields: Partial<JsonObject> = { ...stamp, mac: undefined };
  if (originTags !== undefined) fields["originTags"] = originTags;
  const signed = copyArguments(fields, STAMP_LIMITS);
  return signed.ok && typeof mac === "string" && key.verifies(signed.arguments, mac);
}

/** Every stamp goes through these schemas, so each is compiled. That waits for its first use, to keep the start quick. */
export function compiledOnUse<Schema extends z.ZodType>(
  schema: Schema,
): (stamp: unknown) => z.ZodSafeParseResult<z.output<Schema>> {
  let compiled: Schema | undefined;
  return (stamp) => (compiled ??= z.compile(schema)).safeParse(stamp);
}
