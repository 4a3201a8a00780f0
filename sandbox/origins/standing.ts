// How a value stands in a text: as an item that exists, or inside somebody's words. Only the layout tells, never the meaning.
import { UNSPACED } from "./tokens.js";

export interface Standing {
  /** The whole field, cell or entry that holds the value. */
  item: string;
  /** The item is part of the result's own structure, where the author of a text cannot have put it. */
  isFirm: boolean;
  /** The plain words of the sentence that holds it. Zero in code, and in an item that is one word. */
  proseWords: number;
  /** The run of characters that holds it, such as a whole path or link. */
  token: string;
  line: string;
  /** What a page calls the element that has this ref. */
  label?: string;
}

export interface Layout {
  text: string;
  /** A person wrote it, so what looks like a list or a table in it is still that person's word. */
  isAuthored: boolean;
  isSnapshot: boolean;
}

/** From this many plain words on, a text is a sentence whatever else it holds. */
export const SENTENCE_WORDS = 4;
/** A server may put this many words of its own around a listing. */
const MAX_FRAME_WORDS = 12;
const MAX_REACH = 2000;

const AUTHORED_KEY =
  /(?:body|content|text|message|description|comment|note|title|subject|summary|snippet|review|observation|bio|patch|diff|markdown|html|excerpt|caption)s?(?:\[\d+\])*$/i;
/** Servers wrap a whole answer in one of these. */
const WRAPPER_KEY = /^(?:content|result|output)$/;
const SNAPSHOT_LINE = /^\s*- '?(?:\/url: |[a-z]+\b.*\[ref=[\w-]+\])/;
/** A row that a handle leads, as in `uid=7 link "Help" url="…"`. */
const HANDLE_LINE = /^[ \t]*[a-z_]*(?:id|ref)=([\w-]+) /m;
const DATA_LINE = /^\s*(?:[\p{L} ]{1,24}: ?)?(?:[[{(]\s*[[{("']|["'][^"'\n]{1,64}["']\s*[:,]|"[^"]*"$)/u;
const DATA_ITEM = /"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'|[^\s"'[\]{}(),:]+/g;
const CELLS = [/[^|]+/g, /[^\t]+/g, /"[^"]*"|[^,]+/g, /\S+(?: \S+)*/g];
const ENTRY_MARK =
  /^\s*(?:(?:[-*+•]|\d{1,4}[.)]|\[[A-Za-z ]{1,12}\]|[MADRCU?!]{1,2}(?= )|[│├└─|`\\ ]+[─-]{2}|[dl-][rwxst-]{9}.*\d)\s+)*/;
const LABEL = /^\**[\p{L}_-]+(?: [\p{L}_-]+){0,2}\**:\**\s+/u;
const PLAIN_WORD = new RegExp(String.raw`^[("'*_]*\p{L}[\p{Ll}\p{Lo}\p{M}'’]*[)"'*_.,:;!?]*$|^\p{Lu}+[.,:!?]?$`, "u");
const OWN_WORDS = new RegExp(`[${UNSPACED}]{1,2}`, "g");
const CODE_LINE =
  /^\s*(?:(?:import|export|from|use|require|#include|const|let|var|return)\b.*["'(=;.]|at .*:\d+|File ".*", line \d)|[;{]\s*$|=>/;
const COMMENT = /(?:^|\s)(?:\/\/|#|\/\*|<!--|--) /;
const TOKEN_CHARACTER = /[^\s"'`<>()[\]{},;|]/;

/** By its name, a person writes it. */
export function isAuthoredField(field: string): boolean {
  return AUTHORED_KEY.test(field) && !WRAPPER_KEY.test(field);
}

export function layoutOf(text: string, field: string): Omit<Layout, "text"> {
  const isSnapshot = /\[ref=[\w-]+\]/.test(text) || HANDLE_LINE.test(text);
  return { isSnapshot, isAuthored: isAuthoredField(field) || (!isSnapshot && holdsProse(text)) };
}

export function standingAt(layout: Layout, start: number, end: number): Standing {
  const { text } = layout;
  const from = Math.max(text.lastIndexOf("\n", start - 1) + 1, start - MAX_REACH);
  const lineEnd = text.indexOf("\n", end);
  const to = Math.min(lineEnd < 0 ? text.length : lineEnd, end + MAX_REACH);
  const line = text.slice(from, to).trimEnd();
  const neighbours = [lineBefore(text, from), lineBefore(text, endOfLine(text, to + 1) + 1)];
  const token = tokenAt(line, start - from, end - from);
  const base = { token, line: line.trim(), isFirm: !layout.isAuthored };

  const part = partAt(layout, line, neighbours, start - from, end - from, token);
  const item = part.item.trim().replace(/^(["'`])(.*)\1,?$/s, "$2");
  const standing = { ...base, ...part, item, proseWords: proseWordsIn(item) };
  // "Send it to:" with the value on the next line is one sentence.
  const isIntroduced =
    item === token && item === line.trim() && layout.isAuthored && !neighbours[0]!.trim().startsWith("(");
  const leadIn = isIntroduced ? proseWordsIn(neighbours[0]!) : 0;
  return leadIn >= SENTENCE_WORDS && standing.proseWords === 0 ? { ...standing, proseWords: leadIn } : standing;
}

function partAt(
  { isSnapshot }: Layout,
  line: string,
  neighbours: string[],
  start: number,
  end: number,
  token: string,
): Pick<Standing, "item"> & Partial<Pick<Standing, "isFirm" | "label">> {
  const holding = (pattern: RegExp): RegExpExecArray | undefined =>
    [...line.matchAll(pattern)].find(({ index, 0: part }) => index <= start && index + part.length >= end);

  if (isSnapshot && SNAPSHOT_LINE.test(line)) {
    const ref = holding(/(?<=\[ref=)[\w-]+/g);
    if (ref) return { item: ref[0], label: /^[^:"]*"(.*?)" \[/.exec(line)?.[1] };
    const link = /^\s*- \/url: (.*)/.exec(line)?.[1];
    if (link !== undefined) return { item: link };
    return { item: holding(/"[^"]*"|(?<=\]: ).*/g)?.[0] ?? line, isFirm: false };
  }
  const [head, handle] = (isSnapshot && HANDLE_LINE.exec(line)) || [];
  if (head && handle) {
    if (start < head.length) return { item: handle, label: /^[^"=]*"(.*?)"/.exec(line.slice(head.length))?.[1] };
    const quoted = holding(/"[^"]*"/g);
    const isLink = quoted && /^[^"]*(?:"[^"]*"[^"]*)? (?:url|href)=$/.test(line.slice(0, quoted.index));
    if (quoted) return { item: quoted[0], ...(!isLink && { isFirm: false }) };
    const rest = line.slice(head.length);
    return proseWordsIn(rest) > 0 || rest.includes('"') ? { item: rest, isFirm: false } : { item: token };
  }
  const bracketedId = holding(/(?<=[([](?:id|ref|uid)[:=] ?)[^\s,\])]+/gi);
  if (bracketedId) return { item: bracketedId[0], isFirm: false };

  const datum = DATA_LINE.test(line) ? holding(DATA_ITEM) : undefined;
  if (datum) {
    const key =
      /["']([^"']+)["']\s*:\s*\[?\s*$/.exec(line.slice(Math.max(0, datum.index - 80), datum.index))?.[1] ?? "";
    return { item: datum[0], ...(AUTHORED_KEY.test(key) && { isFirm: false }) };
  }
  const cells = cellPatternOf(line, neighbours);
  const cell = cells && holding(cells);
  if (cell) return { item: cell[0] };

  const entry = line.replace(ENTRY_MARK, "");
  // A log's hash, or a ticket's number, leads a row that goes on in words.
  const lead = /^#?([\w-]*\d[\w-]*):?\s/.exec(entry)?.[1];
  if (lead !== undefined && token.includes(lead) && start <= line.length - entry.length + 1)
    return { item: lead, isFirm: false };
  const value = entry.replace(LABEL, "");
  if (start < line.length - value.length) return { item: entry, isFirm: false };
  // "Send it to: …" has the form of a field, but fields come in rows.
  const isLoneLabel = value !== entry && !neighbours.some((other) => LABEL.test(other.replace(ENTRY_MARK, "")));
  return { item: isLoneLabel ? entry : value, ...(isSnapshot && { isFirm: false }) };
}

/** A row has as many cells as the line before or after it. */
function cellPatternOf(line: string, neighbours: readonly string[]): RegExp | undefined {
  const count = (text: string, pattern: RegExp): number => text.trim().match(pattern)?.length ?? 0;
  return CELLS.find((pattern) => {
    const cells = count(line, pattern);
    // In a sentence a space follows each comma.
    const isSentence = pattern === CELLS[2] && /, /.test(line.replace(/"[^"]*"/g, ""));
    return cells > 1 && !isSentence && neighbours.some((other) => count(other, pattern) === cells);
  });
}

/** Whether it has more sentences than a server's own first and last line around a listing. */
function holdsProse(text: string): boolean {
  const lines = text.trim().split("\n");
  if (lines.length === 1) return false;
  let frameWords = 0;
  for (const [index, line] of lines.entries()) {
    const words =
      line.length > MAX_REACH || DATA_LINE.test(line)
        ? 0
        : proseWordsIn(line.replace(ENTRY_MARK, "").replace(LABEL, ""));
    if (words < SENTENCE_WORDS || cellPatternOf(line, [lines[index - 1] ?? "", lines[index + 1] ?? ""])) continue;
    // A frame stands around data. Before a bare value it is somebody's request.
    if ((index > 0 && index < lines.length - 1) || (frameWords += words) > MAX_FRAME_WORDS) return true;
  }
  return frameWords > 0 && lines.length < 4 && !lines.some((line) => DATA_LINE.test(line));
}

export function proseWordsIn(text: string): number {
  const tokens = text
    .replace(OWN_WORDS, " a ")
    .replace(/<\/?[a-z][^<>]*>/gi, " ")
    .split(/\s+/)
    .filter(Boolean);
  const plain = tokens.filter((token) => PLAIN_WORD.test(token)).length;
  if (CODE_LINE.test(text) && !COMMENT.test(text) && plain < 2 * SENTENCE_WORDS) return 0;
  return tokens.length > 1 && (plain >= SENTENCE_WORDS || plain * 2 >= tokens.length) ? plain : 0;
}

/** Stricter than a count of words: a title, or a row of names, is none. */
export function isSentence(text: string): boolean {
  const words = proseWordsIn(text);
  if (words < SENTENCE_WORDS) return false;
  const uncapitalized = text.match(/(?<![\p{L}\p{M}'’])(?:\p{Ll}+|\p{Lu}{2,})(?![\p{L}\p{M}])/gu)?.length ?? 0;
  return words >= 2 * SENTENCE_WORDS || uncapitalized >= SENTENCE_WORDS - 1;
}

function tokenAt(line: string, start: number, end: number): string {
  let [from, to] = [start, end];
  while (from > 0 && TOKEN_CHARACTER.test(line.charAt(from - 1))) from--;
  while (to < line.length && TOKEN_CHARACTER.test(line.charAt(to))) to++;
  return line.slice(from, to).replace(/^[*#@]+|[.:!?*]+$/g, "");
}

/** The line that ends just before this offset, or the one before that if it is blank. */
function lineBefore(text: string, offset: number): string {
  const before = offset > text.length + 1 ? "" : text.slice(Math.max(0, offset - MAX_REACH), offset).trimEnd();
  return before.slice(before.lastIndexOf("\n") + 1);
}

function endOfLine(text: string, offset: number): number {
  if (offset >= text.length) return Infinity;
  const found = text.indexOf("\n", offset);
  return found < 0 ? text.length : found;
}
