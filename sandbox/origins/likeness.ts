// Two texts are alike if they have the same letters and digits, whatever stands between them and in whatever case.
import { undisguised } from "./disguises.js";
import { GAP, UNSPACED_LETTER, kindOf, letterAt, withPlainI } from "./letters.js";
import { UNSPACED } from "./tokens.js";

const MAX_CHARACTERS = 200;
/** A shorter value would turn up by chance across a gap, as 44 does in 4.4. */
const SHORTEST_WITH_GAPS = 5;
const OWN_WORD = new RegExp(`[${UNSPACED}]`, "g");
const WIDEST_GAP = 4;
const WORTH_A_PATTERN = 2000;

type Span = [start: number, end: number];

/** The words of a text in lower case, with one space around each. */
export function wordsOf(text: string): string {
  const plain = ` ${undisguised(text).toLowerCase()} `;
  // Unicode classes are several times slower.
  if (!/[^\t-~]/.test(plain)) return plain.replace(/[^a-z\d]+/g, " ");
  return plain.replace(OWN_WORD, " $& ").replace(/[^\p{L}\p{N}]+/gu, " ");
}

export class Likeness {
  /** The same for two that match the same. */
  readonly words: string;
  readonly ofEnding: boolean;
  readonly #letters: number[] = [];
  /** For each letter, whether something may stand before it. */
  readonly #mayFollowGap: boolean[] = [];
  readonly #isCut: boolean;
  #beginning: RegExp | null | undefined;

  /** `ofEnding`: it may be the end of a longer word, as a phone number is after its prefix. */
  constructor(value: string, { ofEnding = false } = {}) {
    const words = wordsOf(value).trim();
    let index = 0;
    for (; index < words.length && this.#letters.length < MAX_CHARACTERS; index++) {
      if (isGap(words, index)) continue;
      this.#letters.push(letterAt(words, index));
      this.#mayFollowGap.push(index > 0 && isGap(words, index - 1));
    }
    if (this.#letters.length >= SHORTEST_WITH_GAPS) this.#mayFollowGap.fill(true);
    this.#isCut = index + 1 < words.length;
    this.words = words.slice(0, this.#isCut ? index : undefined) + (this.#isCut ? "…" : "");
    this.ofEnding = ofEnding;
  }

  /** Whether the text holds it, in a disguise too. */
  isIn(text: string): boolean {
    return this.#spans(withPlainI(undisguised(text)), Infinity, 1).length > 0;
  }

  /** Where it stands in the text as written. A disguised one is not among them. */
  spansIn(text: string): Span[] {
    return this.#spans(text, WIDEST_GAP, Infinity);
  }

  #spans(text: string, widestGap: number, most: number): Span[] {
    const spans: Span[] = [];
    if (this.#letters.length === 0) return spans;
    const next = text.length < WORTH_A_PATTERN ? undefined : (this.#beginning ??= beginningOf(this.#letters));
    for (let start = 0; start < text.length && spans.length < most; start++) {
      if (next) {
        next.lastIndex = start;
        if (!next.test(text)) break;
        start = next.lastIndex - 1;
      }
      if (letterAt(text, start) !== this.#letters[0] || !(this.ofEnding || isWordEdge(text, start))) continue;
      const end = this.#endFrom(text, start, widestGap);
      if (end < 0 || !(this.#isCut || isWordEdge(text, end))) continue;
      spans.push([start, end]);
      start = end - 1;
    }
    return spans;
  }

  /** Negative if the letters do not follow from here. */
  #endFrom(text: string, start: number, widestGap: number): number {
    let at = start + 1;
    for (let index = 1; index < this.#letters.length; index++) {
      const gapEnd = this.#mayFollowGap[index] ? at + widestGap : at;
      while (at < text.length && at < gapEnd && isGap(text, at)) at++;
      if (at === text.length || letterAt(text, at++) !== this.#letters[index]) return -1;
    }
    return at;
  }
}

/** Matches the first letter where the next few may follow, faster than a loop can. Null if they are not all ASCII. */
function beginningOf(letters: readonly number[]): RegExp | null {
  const first = letters.slice(0, 4).map((letter) => String.fromCharCode(letter & 0xffff));
  if (!/^[a-z\d]+$/.test(first.join(""))) return null;
  // These two are the only others whose lower case starts in ASCII.
  const [head, ...rest] = first.map((letter) => `[${letter}${{ i: "\u0130", k: "\u212a" }[letter] ?? ""}]`);
  return new RegExp(`${head}(?=${rest.map((letter) => String.raw`[^a-z\d]*${letter}`).join("")})`, "gi");
}

function isGap(text: string, index: number): boolean {
  return kindOf(letterAt(text, index)) === GAP;
}

function isWordEdge(text: string, index: number): boolean {
  if (index === 0 || index === text.length) return true;
  const [before, after] = [kindOf(letterAt(text, index - 1)), kindOf(letterAt(text, index))];
  return before === GAP || after === GAP || before === UNSPACED_LETTER || after === UNSPACED_LETTER;
}
