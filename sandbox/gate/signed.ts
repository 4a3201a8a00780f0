import * as z from "zod";
import type { HostKey } from "../host/stamps.js";
import type { JsonObject, Json } from "../intent/json.js";
import { nestsDeeperThan } from "./tool.js";

const MAX_STAMP_DEPTH = 8;

/** Whether the MAC covers every other field that came, known to us or not, together with `originTags` if they are given. */
export function hasValidMac(key: HostKey, stamp: JsonObject, originTags?: Json): boolean {
  const { mac } = stamp;
  const signed: Partial<JsonObject> = { ...stamp, mac: undefined };
  if (originTags !== undefined) signed["originTags"] = originTags;
  return typeof mac === "string" && !nestsDeeperThan(MAX_STAMP_DEPTH, signed) && key.verifies(signed, mac);
}

/** Every stamp goes through these schemas, so each is compiled. That waits for its first use, to keep the start quick. */
export function compiledOnUse<Schema extends z.ZodType>(
  schema: Schema,
): (stamp: unknown) => z.ZodSafeParseResult<z.output<Schema>> {
  let compiled: Schema | undefined;
  return (stamp) => (compiled ??= z.compile(schema)).safeParse(stamp);
}
