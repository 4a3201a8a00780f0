// A mistake in one word of a longer text, such as a name in a condition, is marked and mended by itself.
import { nearest } from "../util/nearest.js";

/** From `start` to `end` of the text as it is read, which escapes and folding may set apart from the text as written. */
export interface Word {
  text: string;
  start: number;
  end: number;
}

export interface Marked {
  start: number;
  end: number;
  replacement: string | undefined;
}

/** It needs no escape in any kind of quotes, in YAML or in code. */
const PLAIN = /^[\p{L}\d_.-]+$/u;

/** Narrows a mark from a whole text, at `from` to `to` of the source, to the word. Failing that, it mends the whole. */
export function markWord(source: string, from: number, to: number, word: Word, meant: string | undefined): Marked {
  const { text, start, end } = word;
  const letters = text.slice(start, end);
  const [read, written] = [offsetsOf(letters, text), offsetsOf(letters, source.slice(from, to))];
  const offset = read.length === written.length ? written[read.indexOf(start)] : undefined;
  if (offset !== undefined && (meant === undefined || PLAIN.test(meant)))
    return { start: from + offset, end: from + offset + letters.length, replacement: meant };
  const replacement = meant && JSON.stringify(text.slice(0, start) + meant + text.slice(end));
  return { start: from, end: to, replacement };
}

/** What a problem needs to mark this word, and to offer the nearest of the names in its place. */
export function slipAt(word: Word, names: readonly string[]): { word: Word; replacement: string | undefined } {
  return { word, replacement: nearest(word.text.slice(word.start, word.end), names) };
}

function offsetsOf(letters: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = letters ? text.indexOf(letters) : -1; at >= 0; at = text.indexOf(letters, at + 1)) offsets.push(at);
  return offsets;
}
