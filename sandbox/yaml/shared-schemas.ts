// Pieces that the configuration's and the scenarios' schemas share.
import * as z from "zod";
import { originTagSchema } from "../origins/origin.js";
import type { Json } from "../util/json.js";

export const FORMAT_VERSION = 1;

export const versionSchema = z
  .preprocess((version) => (version === String(FORMAT_VERSION) ? FORMAT_VERSION : version), z.number())
  .refine(
    (version) => version === FORMAT_VERSION,
    `This Gatehouse reads version ${FORMAT_VERSION}. A later version needs a later Gatehouse.`,
  )
  .describe(`The version of this file format: ${FORMAT_VERSION}.`);

/** A word from a fixed list, in any letter case. */
export function keyword<const Word extends string>(words: readonly Word[]) {
  const spell = (given: unknown): unknown =>
    words.find((word) => typeof given === "string" && word.toLowerCase() === given.trim().toLowerCase()) ?? given;
  return z.preprocess(spell, z.enum(words));
}

/** A section whose entries are all commented out reads as null, and means the same as none. */
export function section<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((given) => given ?? undefined, schema.optional());
}

export const name = z.string().min(1).max(200);
export const originWord = keyword(originTagSchema.options);

// YAML's core schema yields nothing but JSON, and zod's own JSON schema would drop a `__proto__` that a scenario sends on purpose.
export const anyJson = z.unknown() as z.ZodType<Json>;
export const jsonBlock = z
  .custom<Record<string, Json>>(
    (given) => typeof given === "object" && given !== null && !Array.isArray(given),
    "This has to be a block of keys and values.",
  )
  .meta({ type: "object" });
