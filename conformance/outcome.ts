// What checking one case gives, and the comparison behind it.
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { jcs } from "../sandbox/intent/canonical.js";
import { type JsonObject, isJsonObject } from "../sandbox/util/json.js";
import { messageOf } from "../sandbox/util/text.js";

/** In the order in which they are reported. */
export const KINDS = [
  "intent cases",
  "RFC 8785 pairs",
  "audit records",
  "MCP calls from inside",
  "MCP calls over the wire",
  "binding cases",
  "attestation cases",
  "origin proof cases",
  "denial cases",
  "damaged vector files",
] as const;
export type Kind = (typeof KINDS)[number];

export interface Problem {
  message: string;
  /** The first byte that differs, counted from 0 in the UTF-8 of what was compared. */
  byte?: number;
}

export interface Outcome {
  kind: Kind;
  name: string;
  /** With none, the case has passed. */
  problems: Problem[];
}

/** Unlike zod's own objects, this hands on the very value, so no key is dropped or reordered. */
export const jsonObject = z.custom<JsonObject>(isJsonObject, "expected an object");

const SHOWN_AROUND = 24;

export function compareBytes(what: string, expected: string | Buffer, actual: string): Problem[] {
  const wanted = typeof expected === "string" ? Buffer.from(expected) : expected;
  const got = Buffer.from(actual);
  if (wanted.equals(got)) return [];
  let byte = 0;
  while (wanted[byte] === got[byte]) byte++;
  const near = (bytes: Buffer) => bytes.toString("utf8", Math.max(0, byte - SHOWN_AROUND), byte + SHOWN_AROUND);
  return [{ message: `${what} differs at byte ${byte}: expected ‹${near(wanted)}›, got ‹${near(got)}›`, byte }];
}

export function compareValues(what: string, expected: unknown, actual: unknown): Problem[] {
  return compareBytes(what, jcs(expected), jcs(actual));
}

export function shapeProblems(error: z.ZodError): Problem[] {
  return error.issues.map(({ path, message }) => ({
    message: `the vector is malformed${path.length > 0 ? ` at ${toDotPath(path)}` : ""}: ${message}`,
  }));
}

/** A case of the wrong shape fails and is counted, so that it cannot vanish. */
export async function checkCase<Vector>(
  { kind, name }: Pick<Outcome, "kind" | "name">,
  parsed: z.ZodSafeParseResult<Vector>,
  check: (vector: Vector) => Problem[] | Promise<Problem[]>,
): Promise<Outcome> {
  if (!parsed.success) return { kind, name, problems: shapeProblems(parsed.error) };
  try {
    return { kind, name, problems: await check(parsed.data) };
  } catch (error) {
    return { kind, name, problems: [{ message: `the case cannot be run: ${messageOf(error)}` }] };
  }
}

/** Whether the value has all of these keys, or all but one, which may be damaged. */
export function resembles(value: unknown, keys: readonly string[]): value is JsonObject {
  return isJsonObject(value) && keys.filter((key) => !Object.hasOwn(value, key)).length <= 1;
}

export function nameOf(vector: unknown, key: string, fallback: string): string {
  const name = isJsonObject(vector) ? vector[key] : undefined;
  return typeof name === "string" ? name : fallback;
}
