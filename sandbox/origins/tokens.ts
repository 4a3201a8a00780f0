// Splits text into whole values. Matching is by token, so a value never matches a fragment of a longer one.
import { identifierKey } from "./identifiers.js";

export interface Token {
  /** The spelling to compare. For an identifier, one that its harmless respellings share. */
  key: string;
  /** An identifier is a link, an address, or a phone or account number. */
  kind: "word" | "identifier" | "mark";
  start: number;
  end: number;
}

const SEPARATORS = String.raw`"'\x60()\[\]{}<>,;|«»\u2013\u2014\u2018\u2019\u201c\u201d\u2026\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f`;
// Scripts that put no spaces between words: each character stands alone.
export const UNSPACED = String.raw`\u0e01-\u0e5b\u3040-\u30ff\u3400-\u9fff`;
// Not \s, which counts the invisible U+FEFF as a space.
const SPACE = String.raw`\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000`;
const BREAK = `${SPACE}${SEPARATORS}${UNSPACED}`;
const LEADING_MARK = /[\p{Sc}#@*]/u;
const TRAILING_MARKS = ".:!?*%€";
const TRAILING_MARK = /[.:!?*%\p{Sc}]/u;

const DIGIT_AFTER_GAP = String.raw`(?:\)?[ .\-]?\(?\d)`;
// Numbers that people write with spaces or brackets in them. Each must reach the end of its word.
const GROUPED_NUMBER = `(?:${[
  String.raw`\+\d{10,15}`,
  String.raw`\+1${DIGIT_AFTER_GAP}{10}`,
  String.raw`\+\d${DIGIT_AFTER_GAP}{6,14}`,
  String.raw`\d{4}(?:[ \-]\d{4}){3}`,
  String.raw`(?:1[ .\-])?(?:\(\d{3}\)[ \-]?|\d{3}[ .\-])\d{3}[ .\-]?\d{4}`,
  String.raw`(?!\d\d-\d\d-\d{4} )(?:\(0\d{1,4}\) ?\d|0\d{3}|0\d\d?[ \-]\d\d)(?:[ \-]?\d){5,8}`,
  String.raw`\d{3}[ \-]\d{4}`,
  String.raw`[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?`,
].join("|")})(?=[${TRAILING_MARKS}]{0,3}(?:[${BREAK}]|$))`;

// "to:" in "to:ann@example.com" is not part of the address.
const LABEL = String.raw`[A-Za-z_]{1,20}[:=](?=${GROUPED_NUMBER}|[\w.+\-]{1,64}@|https?://|www\.)`;
// A thousands comma, the apostrophe of O'Brien (not of Ann's), and a comma inside a link's path do not end a word.
const JOINER = String.raw`(?<=\d),(?=\d{3}(?!\d))|(?<=[A-Za-z])['\u2019\u02bc](?=[A-Za-z])(?!s\b)|(?<=\.[a-z]{2,12}/[^${BREAK}]{0,200})[,;]`;
const WORD = `[^${BREAK}]+(?:(?:${JOINER})[^${BREAK}]+){0,64}`;

const SCANNER = new RegExp(`(${GROUPED_NUMBER})|(${LABEL}|${WORD}|[${UNSPACED}])|[${SEPARATORS}]`, "g");

/** Gives the tokens of the next word from `from` on, and returns where it ends. */
export function scanWord(text: string, from: number, emit: (token: Token) => void): number {
  // Not matchAll, which copies this long pattern for each text.
  SCANNER.lastIndex = from;
  const match = SCANNER.exec(text);
  if (!match) return text.length;
  const start = match.index;
  const end = start + match[0].length;
  if (match[1] !== undefined) emit({ key: groupedNumberKey(match[1]), kind: "identifier", start, end });
  else if (match[2] !== undefined) emitWord(text, start, end, emit);
  else emit({ key: match[0], kind: "mark", start, end });
  return end;
}

/** The nearest place at or before `index`, and not before `earliest`, from which scanning gives the text's own tokens. */
export function scanStart(text: string, index: number, earliest: number): number {
  for (let at = index; at > earliest; at--) {
    const before = text.charAt(at - 1);
    // A space may stand inside a number.
    if (before === " " ? !/[\dA-Z)]/.test(text.charAt(at - 2)) : '\n\t"{}[]<>|'.includes(before)) return at;
  }
  return earliest;
}

/** Only white space is dropped, so two texts with the same tokens differ in nothing else that matters. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const emit = (token: Token): unknown => tokens.push(token);
  for (let at = 0; at < text.length;) at = scanWord(text, at, emit);
  return tokens;
}

export function keysOf(tokens: readonly Token[]): string[] {
  return tokens.map((token) => token.key);
}

function emitWord(text: string, from: number, to: number, emit: (token: Token) => void): void {
  const mark = (at: number): void => emit({ key: text.charAt(at), kind: "mark", start: at, end: at + 1 });
  let start = from;
  let end = to;
  while (start < end && LEADING_MARK.test(text.charAt(start))) mark(start++);
  while (start < end && TRAILING_MARK.test(text.charAt(end - 1))) end--;
  if (start < end) {
    const word = text.slice(start, end);
    const key = identifierKey(word, text.charAt(to) === "(");
    emit({ key: key ?? word.replace(/[\u2019\u02bc]/g, "'"), kind: key === null ? "word" : "identifier", start, end });
  }
  while (end < to) mark(end++);
}

function groupedNumberKey(written: string): string {
  const bare = written.replace(/[ .()-]/g, "");
  // Ten digits in groups are a North American number, whose country code people leave out.
  return /^1?[2-9]\d{9}$/.test(bare) ? `+1${bare.slice(-10)}` : bare;
}
