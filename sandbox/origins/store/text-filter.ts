// A Bloom filter of a text's letters and digits, whatever stands between them. It says for sure that a value is not in
// the text, however it is spelt, so only a few texts of a long conversation have to be read for each value.
import { disguisesIn, undisguised } from "../disguises.js";
import { GAP, UNSPACED_LETTER, kindOf, letterAt, withPlainI } from "../letters.js";

/** A clue is this many letters in a row, or whole words that have fewer. Each takes six bits. */
const CLUE_LETTERS = 5;
const CLUE_MASK = 2 ** (6 * CLUE_LETTERS) - 1;
const CHARACTERS_PER_SLOT = 16;
const MAX_CLUES = 256;
const MAX_DISGUISES = 200;

export class TextFilter {
  readonly #slots: Int32Array;
  readonly #shift: number;

  /** For about this many characters. */
  constructor(characters: number) {
    const bits = Math.max(1, Math.round(Math.log2(characters / CHARACTERS_PER_SLOT)));
    this.#slots = new Int32Array(2 ** bits);
    this.#shift = 32 - bits;
  }

  get bytes(): number {
    return this.#slots.byteLength;
  }

  /** Takes it in as it is written, and as it reads without its disguises. */
  add(text: string): void {
    const disguises = disguisesIn(text);
    this.#addClues(undisguised(text, disguises));
    if (disguises.length > MAX_DISGUISES) return this.#addClues(text);
    for (const { start, end } of disguises)
      this.#addClues(text.slice(pastLetters(text, start, -1), pastLetters(text, end - 1, 1) + 1));
  }

  /** The clue that rules this text out moves to the front, since it is likely to rule out the next one too. */
  mayHold(clues: number[]): boolean {
    for (let index = 0; index < clues.length; index++) {
      const clue = clues[index]!;
      const bits = bitsOf(clue);
      if ((this.#slots[slotOf(clue, this.#shift)]! & bits) === bits) continue;
      clues[index] = clues[0]!;
      clues[0] = clue;
      return false;
    }
    return true;
  }

  #addClues(given: string): void {
    const [text, slots, shift] = [withPlainI(given), this.#slots, this.#shift];
    let recent = 0;
    /** A bit for each of the recent letters, the latest lowest: whether a word starts with it. */
    let starts = 0;
    let lastKind = GAP;
    for (let index = 0; index <= text.length; index++) {
      const letter = index < text.length ? letterAt(text, index) : GAP << 16;
      const kind = kindOf(letter);
      const isEdge = kind !== lastKind || kind === UNSPACED_LETTER;
      if (isEdge && lastKind !== GAP) {
        for (let left = starts & 15; left !== 0; left &= left - 1) {
          const clue = recent & ((1 << (6 * (32 - Math.clz32(left & -left)))) - 1);
          slots[slotOf(clue, shift)]! |= bitsOf(clue);
        }
      }
      lastKind = kind;
      if (kind === GAP) continue;
      recent = withLetter(recent, letter);
      starts = ((starts << 1) & 15) | Number(isEdge);
      slots[slotOf(recent, shift)]! |= bitsOf(recent);
    }
  }
}

/** What a text must have to hold these letters in a row. `areWholeWords`: a word starts and ends where they do. */
export function cluesOf(given: string, areWholeWords = true): number[] {
  const text = withPlainI(given);
  const clues: number[] = [];
  let [recent, count] = [0, 0];
  for (let index = 0; index < text.length; index++) {
    const letter = letterAt(text, index);
    if (kindOf(letter) === GAP) continue;
    recent = withLetter(recent, letter);
    if (++count >= CLUE_LETTERS) clues.push(recent);
  }
  if (count > 0 && count < CLUE_LETTERS && areWholeWords) return [recent];
  const step = Math.ceil(clues.length / MAX_CLUES);
  return step > 1 ? clues.filter((_, index) => index % step === 0) : clues;
}

/** Digits and a to z each get a code of their own, which other scripts share. None is zero, as in a shorter clue. */
function withLetter(recent: number, letter: number): number {
  return ((recent << 6) & CLUE_MASK) | (((letter & 0xffff) < 0x60 ? letter - 32 : letter) & 63 || 63);
}

function slotOf(clue: number, shift: number): number {
  return Math.imul(clue, 0x9e3779b1) >>> shift;
}

function bitsOf(clue: number): number {
  const hash = Math.imul(clue ^ (clue >>> 13), 0x85ebca6b);
  return (1 << (hash >>> 27)) | (1 << (hash >>> 22)) | (1 << (hash >>> 17)) | (1 << (hash >>> 12));
}

/** How far a clue can reach from this character, in one direction. */
function pastLetters(text: string, from: number, step: 1 | -1): number {
  let at = from;
  for (let seen = 1; seen < CLUE_LETTERS && at + step >= 0 && at + step < text.length;)
    if (kindOf(letterAt(text, (at += step))) !== GAP) seen++;
  return at;
}
