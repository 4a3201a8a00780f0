// A schema's patterns. They ought to be JavaScript's, but a server writes those of its own language.
import { type Pattern, re2PatternOf } from "../util/re2.js";

/** JavaScript and RE2 would both take these for plain characters: `a{,3}`, and operations on classes. */
const MISREAD_BY_BOTH = /\{,\d+\}|(?:&&|--|[^\\]-)\[(?!:)[^\]]*\]\]|\[\[(?!:)[^\]]*\][^\]]*\]/;
/** Without the `u` flag JavaScript takes an escape that it does not know, such as `\A`, for the letter. */
const MISREAD_BY_JAVASCRIPT = /\\[aeghijlmopqyzACE-RTUVX-Z]|\[:\^?[a-z]+:\]|\[\^?\]/;

/** A pattern written for another language may escape more, as in `\_`, than the `u` flag permits. */
export function patternOf(source: string): RegExp {
  return regExpOf(source, "u") ?? new RegExp(source);
}

/** As a client's validator reads it. */
export function isJavaScriptPattern(source: string): boolean {
  return regExpOf(source, "u") !== undefined;
}

/** In Python, Rust and .NET these classes take the letters, digits and spaces of every script. */
export function readsAsciiOnly(source: string): boolean {
  return /\\[wds]/.test(source);
}

/** Undefined if it is not clear what the server means by it. */
export function serverPatternOf(source: string): Pattern | undefined {
  const pattern = regExpOf(source, "u") ?? foreignPatternOf(source);
  if (!pattern || !readsAsciiOnly(source)) return pattern;
  return { test: (text) => pattern.test(text) || pattern.test(asAscii(text)) };
}

function foreignPatternOf(source: string): Pattern | undefined {
  if (MISREAD_BY_BOTH.test(source)) return undefined;
  const native = MISREAD_BY_JAVASCRIPT.test(source) ? undefined : regExpOf(source, "");
  return native ?? re2PatternOf(source.replace(/\\./gs, (escape) => (escape === "\\Z" ? "\\n?\\z" : escape)));
}

function asAscii(text: string): string {
  return text.replace(/[^\p{ASCII}]/gu, (character) =>
    /\p{Nd}/u.test(character) ? "0" : /[\p{L}\p{M}\p{N}]/u.test(character) ? "_" : character.replace(/\s/, " "),
  );
}

function regExpOf(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}
