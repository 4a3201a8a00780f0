// What a model has read that makes a leak possible: private data, and text through which a stranger could ask for it.
import * as z from "zod";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { clip } from "../util/text.js";
import { scalarsIn } from "./argument-paths.js";
import { wordsOf } from "./likeness.js";
import type { Source } from "./memory.js";
import { sightingSchema } from "./origin.js";
import type { HostBinding } from "./policy.js";
import type { ResultField } from "./result-fields.js";
import { isAuthoredField, isSentence } from "./standing.js";
import { copyOf } from "./store/texts.js";

const EXCERPT_CHARACTERS = 160;
const MAX_LOOKED_AT = 100_000;
/** A name or a status has fewer, and an instruction needs more. */
const MIN_WORDS = 3;

const MAX_ACKNOWLEDGEMENT = 80;
/** A model reads the words in a picture or a file too. */
const MEDIA: ResultField = { path: "", text: "(picture, sound, file)" };

interface Called {
  binding: HostBinding | undefined;
  arguments: JsonObject;
  isPrivate: boolean;
}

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

  /** `untrusted` are the result's untrusted fields. */
  sawResult(call: Called, source: Source, result: JsonObject, untrusted: readonly ResultField[]): void {
    const texts = untrusted.filter((field) => !acknowledges(call, field));
    const isMissing = result["isError"] === true && call.binding?.readOnly && untrusted.some(saysMissing);
    const isPrivate = call.isPrivate && !isMissing;
    if (isPrivate) this.#exposure = { ...this.#exposure, private: placeOf(source) };
    this.saw(source, holdsMedia(result) ? [...texts, MEDIA] : texts, isPrivate);
  }

  saw(source: Source, untrusted: readonly ResultField[], isPrivate = false): void {
    // Private data, or a writing tool's answer, says less about who could have asked than what is already known.
    if (this.#exposure.untrusted && (isPrivate || source.wrote)) return;
    // Most private data is a row or a key that no binding vouches for. Only a sentence in it could give an order.
    const longestFirst = untrusted.toSorted((a, b) => b.text.length - a.text.length);
    const sentence =
      longestFirst.find(({ text, isCopy }) => !isCopy && sentenceIn(text)) ??
      untrusted.find(({ text }) => sentenceIn(text));
    const field = sentence ?? (isPrivate ? undefined : untrusted.find(couldInstruct));
    // A scrap never replaces what is already known.
    if (!field || (!sentence && this.#exposure.untrusted)) return;
    const excerpt = copyOf(clip(sentenceIn(field.text) ?? field.text.trim(), EXCERPT_CHARACTERS));
    const seen = { ...placeOf(source), field: clip(field.path, EXCERPT_CHARACTERS), excerpt };
    this.#exposure = { ...this.#exposure, untrusted: seen };
  }
}

/** The short answer of a tool that surely writes is its server's own word. One that runs commands may print anything. */
function acknowledges({ binding, arguments: args }: Called, { text }: ResultField): boolean {
  if (!binding || binding.readOnly || text.length > MAX_ACKNOWLEDGEMENT || text.trim().includes("\n")) return false;
  const kinds = [...binding.sensitive.values()].map(({ kind }) => kind);
  if (kinds.includes("command") || kinds.includes("sql")) return false;
  const repeatsCall = scalarsIn(args).some((sent) => sent.length >= MIN_WORDS && text.includes(sent));
  return repeatsCall || Boolean(binding.public) || binding.channel !== undefined || kinds.length > 0;
}

function saysMissing({ text }: ResultField): boolean {
  return text.length < 300 && /no such file|does not exist|ENOENT|file not found/i.test(text);
}

function holdsMedia({ content }: JsonObject): boolean {
  const isMedia = (block: Json): boolean =>
    isJsonObject(block) && ("data" in block || (isJsonObject(block["resource"]) && "blob" in block["resource"]));
  return Array.isArray(content) && content.some(isMedia);
}

function placeOf({ kind, source, argumentsDigest }: Source): z.infer<typeof placeSchema> {
  return { kind, source, ...(argumentsDigest && { argumentsDigest }) };
}

function sentenceIn(text: string): string | undefined {
  if (!/[^!-~]/.test(text)) return undefined;
  const looked = text.slice(0, MAX_LOOKED_AT);
  for (const [line] of looked.matchAll(/[^\n]{7,}/g)) if (isSentence(line.slice(0, 2000))) return line.trim();
  return undefined;
}

/** Words count however they are joined, since a stranger chooses that. */
function couldInstruct({ path, text, isKey, isCopy }: ResultField): boolean {
  if (isCopy || (isKey && !text.includes(" "))) return false;
  if (!isKey && isAuthoredField(path)) return /\p{L}/u.test(text);
  const words = wordsOf(text.slice(0, MAX_LOOKED_AT).replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")).split(" ");
  return text.length > MAX_LOOKED_AT || words.filter((word) => /^\p{L}{2,}$|^[^ -~]$/u.test(word)).length >= MIN_WORDS;
}
