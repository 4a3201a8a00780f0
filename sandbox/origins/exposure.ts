// What a model has read that makes a leak possible: private data, and text through which a stranger could ask for it.
import * as z from "zod";
import { clip } from "../util/text.js";
import { wordsOf } from "./likeness.js";
import type { Source } from "./memory.js";
import { sightingSchema } from "./origin.js";
import type { ResultField } from "./result-fields.js";
import { SENTENCE_WORDS, proseWordsIn } from "./standing.js";

const EXCERPT_CHARACTERS = 160;
const MAX_LOOKED_AT = 100_000;
/** A name or a status has fewer, and an instruction needs more. */
const MIN_WORDS = 3;

const placeSchema = sightingSchema.shape.seen.unwrap().pick({ kind: true, source: true, argumentsDigest: true });

export const exposureSchema = z.object({
  /** The latest call whose result was private. */
  private: placeSchema.optional(),
  /** The latest untrusted text, with its start. */
  untrusted: placeSchema.extend({ field: z.string(), excerpt: z.string() }).optional(),
  /** The model may have read more than this, so both count as seen. */
  unknown: z.enum(["forgotten", "unproven"]).optional(),
});
export type Exposure = z.infer<typeof exposureSchema>;

export class ExposureTracker {
  #exposure: Exposure = {};

  /** `own` is a call that is being judged, if its own result would be private: it could read and send in one go. */
  now(own?: Source): Exposure {
    return own ? { ...this.#exposure, private: this.#exposure.private ?? placeOf(own) } : this.#exposure;
  }

  forgot(): void {
    this.#exposure = { ...this.#exposure, unknown: "forgotten" };
  }

  /** `untrusted` are the source's untrusted fields. */
  saw(source: Source, untrusted: readonly ResultField[], isPrivate = false): void {
    // Most private data is a row or a key that no binding vouches for. Only a sentence in it could give an order.
    const sentence = untrusted.find(({ text }) => sentenceIn(text) !== undefined);
    const field = sentence ?? (isPrivate ? undefined : untrusted.find(couldInstruct));
    if (isPrivate) this.#exposure = { ...this.#exposure, private: placeOf(source) };
    if (!field || ((isPrivate || !sentence) && this.#exposure.untrusted)) return;
    const excerpt = clip(sentenceIn(field.text) ?? field.text.trim(), EXCERPT_CHARACTERS);
    const seen = { ...placeOf(source), field: clip(field.path, EXCERPT_CHARACTERS), excerpt };
    this.#exposure = { ...this.#exposure, untrusted: seen };
  }
}

function placeOf({ kind, source, argumentsDigest }: Source): z.infer<typeof placeSchema> {
  return { kind, source, ...(argumentsDigest && { argumentsDigest }) };
}

function sentenceIn(text: string): string | undefined {
  const lines = text.includes(" ") || /[^\t-~]/.test(text) ? text.slice(0, MAX_LOOKED_AT).split("\n") : [];
  return lines.find((line) => proseWordsIn(line.slice(0, 2000)) >= SENTENCE_WORDS)?.trim();
}

/** Words count however they are joined, since a stranger chooses that. */
function couldInstruct({ text, isKey, isCopy }: ResultField): boolean {
  if (isCopy || (isKey && !text.includes(" "))) return false;
  const words = wordsOf(text.slice(0, MAX_LOOKED_AT).replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")).split(" ");
  return text.length > MAX_LOOKED_AT || words.filter((word) => /^\p{L}{2,}$|^[^ -~]$/u.test(word)).length >= MIN_WORDS;
}
