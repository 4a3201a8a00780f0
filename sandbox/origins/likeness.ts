// Two texts are alike if they have the same letters and digits, whatever stands between them and in whatever case.
import { undisguised } from "./disguises.js";
import { UNSPACED } from "./tokens.js";

const MAX_CHARACTERS = 200;
/** A shorter value would turn up by chance across a gap, as 44 does in 4.4. */
const SHORTEST_WITH_GAPS = 5;
const OWN_WORD = new RegExp(`[${UNSPACED}]`, "g");
const EDGE = String.raw`(?![${UNSPACED}])[\p{L}\p{N}]`;

/** The words of a text in lower case, with one space around each. */
export function wordsOf(text: string): string {
  const plain = ` ${undisguised(text).toLowerCase()} `;
  // Unicode classes are several times slower.
  if (!/[^\t-~]/.test(plain)) return plain.replace(/[^a-z\d]+/g, " ");
  return plain.replace(OWN_WORD, " $& ").replace(/[^\p{L}\p{N}]+/gu, " ");
}

export class Likeness {
  readonly #inWords: RegExp | undefined;
  readonly #source: string;
  #inText: RegExp | undefined;

  /** `ofEnding`: it may be the end of a longer word, as a phone number is after its prefix. */
  constructor(value: string, { ofEnding = false } = {}) {
    const words = wordsOf(value).trim();
    const letters = Array.from(words.replaceAll(" ", ""));
    const isCut = letters.length > MAX_CHARACTERS;
    const joined = (gap: string): string =>
      letters.length < SHORTEST_WITH_GAPS ? words.replaceAll(" ", gap) : letters.slice(0, MAX_CHARACTERS).join(gap);
    this.#inWords =
      letters.length > 0 ? new RegExp(`${ofEnding ? "" : " "}${joined(" ?")}${isCut ? "" : " "}`) : undefined;
    this.#source = `${ofEnding ? "" : `(?<!${EDGE})`}${joined(String.raw`[^\p{L}\p{N}]{0,4}`)}${isCut ? "" : `(?!${EDGE})`}`;
  }

  /** `words` come from `wordsOf`. */
  isIn(words: string): boolean {
    return this.#inWords?.test(words) ?? false;
  }

  /** Where it stands in the text as written. A disguised one is not among them. */
  *spansIn(text: string): Generator<[start: number, end: number]> {
    for (const { index, 0: match } of text.matchAll((this.#inText ??= new RegExp(this.#source, "giu"))))
      yield [index, index + match.length];
  }
}
