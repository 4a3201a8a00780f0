// What each UTF-16 code unit is, for loops that are too hot for a pattern with Unicode classes.
import { UNSPACED } from "./tokens.js";

export const GAP = 1;
export const LETTER = 2;
export const DIGIT = 3;
/** Of a script that puts no spaces between words, so each is a word of its own. */
export const UNSPACED_LETTER = 4;

const IS_UNSPACED = new RegExp(`[${UNSPACED}]`);
/** The first half of a letter past U+FFFF stands for the whole. */
const IS_LETTER = /[\p{L}\p{N}\ud800-\ud83b\ud840-\ud8bf]/u;

/** The kind times 65,536, plus the letter in lower case. Filled in as they are met. */
const known = new Uint32Array(0x10000);

export function letterAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  return known[code] || learn(code);
}

export function kindOf(letter: number): number {
  return letter >>> 16;
}

/** A dotted capital I is two characters in lower case, and a word ends between them. */
export function withPlainI(text: string): string {
  return text.includes("\u0130") ? text.replaceAll("\u0130", "i\u0307") : text;
}

function learn(code: number): number {
  const character = String.fromCharCode(code);
  if (!IS_LETTER.test(character)) return (known[code] = GAP << 16);
  const kind = IS_UNSPACED.test(character) ? UNSPACED_LETTER : /\d/.test(character) ? DIGIT : LETTER;
  const lower = character.toLowerCase().replace("\u03c2", "\u03c3");
  return (known[code] = (kind << 16) | lower.charCodeAt(0));
}
