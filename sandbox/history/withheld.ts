// Takes secrets out of a text that is to be stored, in a way that only someone who has them can undo.
import * as z from "zod";
import { sha256Hex } from "../intent/canonical.js";
import { SecretFinder } from "../record/secret-finder.js";
import type { Secrets } from "../record/secrets.js";

/** A stretch of one spelling of a secret. `check` is long enough to notice a changed secret, and too short to find one by. */
const gapSchema = z.object({ secret: z.string(), from: z.number(), to: z.number(), check: z.string() });
export const piecesSchema = z.array(z.union([z.string(), gapSchema]));
type Pieces = z.infer<typeof piecesSchema>;

const finders = new WeakMap<Secrets, SecretFinder>();

/** Undefined if the JSON text holds no secret. */
export function withhold(json: string, secrets: Secrets | undefined): Pieces | undefined {
  const finder = secrets && finderFor(secrets);
  const spans = finder?.spansIn(json) ?? [];
  if (!finder || spans.length === 0) return undefined;
  const pieces: Pieces = [];
  let at = 0;
  for (const { name, start, end } of spans) {
    const text = json.slice(Math.max(at, start), end);
    const from =
      finder
        .spellingsOf(name)
        .find((spelling) => spelling.includes(text))
        ?.indexOf(text) ?? 0;
    pieces.push(json.slice(at, start), { secret: name, from, to: from + text.length, check: checkOf(text) });
    at = end;
  }
  return [...pieces, json.slice(at)];
}

/** Undefined if one of the secrets is no longer there, or has changed. */
export function putBack(pieces: Pieces, secrets: Secrets | undefined): string | undefined {
  const texts = pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    const spellings = secrets ? finderFor(secrets).spellingsOf(piece.secret) : [];
    return spellings
      .map((spelling) => spelling.slice(piece.from, piece.to))
      .find((text) => checkOf(text) === piece.check);
  });
  return texts.includes(undefined) ? undefined : texts.join("");
}

/** In JSON text each spelling is escaped once more, so each is spelled out again as if it were a secret itself. */
function finderFor(secrets: Secrets): SecretFinder {
  const finder = finders.get(secrets) ?? new SecretFinder(secrets.spellings);
  finders.set(secrets, finder);
  return finder;
}

function checkOf(text: string): string {
  return sha256Hex(text).slice(0, 4);
}
