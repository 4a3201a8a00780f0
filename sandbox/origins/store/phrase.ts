// Finds a run of tokens in a text. Scanning for tokens is slow, so it is done only where a pattern says that they may be.
import { keepLatest } from "../../util/keep-latest.js";
import { partsOf } from "../parts.js";
import { type Token, scanStart, scanWord } from "../tokens.js";
import { cluesOf } from "./text-filter.js";

const MAX_RECENT = 64;
const MAX_RECENT_CHARACTERS = 10_000;
/** Compiling a pattern takes longer than scanning a text this short. */
const SCANNED_WHOLE = 400;
const KEYS_IN_PATTERN = 6;
const LONGEST_IN_PATTERN = 60;
/** The keys that may be written another way: with groups and a country's prefix, or with a scheme. */
const MAY_BE_NUMBER = /^(?:\+|[a-z]{2}(?=\d\d))?\d[a-z\d]{5,40}$/i;
const MAY_BE_LINK = /^[\w.-]+(?:\.|:\d)|^[\w-]*\./;

export interface Span {
  start: number;
  end: number;
}

export interface Matching {
  /** For distrust. It then also takes the parts of a word that are not sure. */
  ignoresCase: boolean;
  /** Whether a part of a longer word counts. */
  parts: boolean;
}

/** One value is looked for in several indexes, and often again in the next call. */
const recent = new Map<string, Phrase>();

export class Phrase {
  readonly clues: number[];
  readonly #keys: readonly string[];
  #pattern: RegExp | undefined;
  /** For a search that minds case, and for one that does not. */
  readonly #runs: (Run | undefined)[] = [];

  private constructor(keys: readonly string[]) {
    this.#keys = keys;
    // Before such a key, the text may have letters or digits that the key has not.
    const stretches = [""];
    for (const key of keys) {
      if (MAY_BE_NUMBER.test(key) || MAY_BE_LINK.test(key)) stretches.push("");
      stretches[stretches.length - 1] += ` ${withoutPrefix(key)}`;
    }
    this.clues = stretches.flatMap((stretch) => cluesOf(stretch));
  }

  static of(keys: readonly string[]): Phrase {
    const name = keys.join("\n");
    if (name.length > MAX_RECENT_CHARACTERS) return new Phrase(keys);
    if (!recent.has(name)) keepLatest(recent, name, new Phrase(keys), MAX_RECENT);
    return recent.get(name)!;
  }

  mayBeIn(text: string): boolean {
    return this.#likelyFrom(text, 0) !== null;
  }

  /** Where its tokens stand, in order, and last the first place where it is a part of a word. */
  *spansIn(text: string, { ignoresCase, parts }: Matching): Generator<Span> {
    const spell = (key: string): string => (ignoresCase ? key.toLowerCase() : key);
    const run = (this.#runs[Number(ignoresCase)] ??= new Run(this.#keys.map(spell)));
    const { keys } = run;
    const partIn = (token: Token): Span | undefined =>
      partsOf(text, token, { sure: !ignoresCase }).find(({ key }) => spell(key) === keys[0]);
    let part: Span | undefined;
    for (let scanned = 0, likely; (likely = this.#likelyFrom(text, scanned));) {
      const starts: number[] = [];
      let matched = 0;
      scanned = scanStart(text, likely.start, scanned);
      while (scanned < text.length && (scanned < likely.end || matched > 0)) {
        const tokens: Token[] = [];
        scanned = scanWord(text, scanned, (token) => tokens.push(token));
        for (const token of tokens) {
          starts.push(token.start);
          matched = run.after(matched, spell(token.key));
          if (matched === keys.length) yield { start: starts.at(-matched)!, end: token.end };
          if (parts && keys.length === 1 && token.end > likely.start) part ??= partIn(token);
        }
        if (matched === keys.length) matched = run.fallbackFrom(matched);
      }
    }
    if (part) yield { start: part.start, end: part.end };
  }

  /** The next stretch where its first key may stand. */
  #likelyFrom(text: string, index: number): Span | null {
    if (text.length <= SCANNED_WHOLE) return index < text.length ? { start: index, end: text.length } : null;
    const pattern = (this.#pattern ??= patternFor(this.#keys));
    pattern.lastIndex = index;
    const match = pattern.exec(text);
    return match && { start: match.index, end: match.index + match[1]!.length };
  }
}

/** Knuth, Morris and Pratt's search, so that rows which repeat are not compared again and again. */
class Run {
  readonly keys: readonly string[];
  readonly #fallbacks = [0, 0];

  constructor(keys: readonly string[]) {
    this.keys = keys;
  }

  /** How many keys have matched once this token has come. */
  after(matched: number, key: string): number {
    let count = matched;
    while (count > 0 && this.keys[count] !== key) count = this.fallbackFrom(count);
    return this.keys[count] === key ? count + 1 : 0;
  }

  /** The most keys that both begin and end the first `count`, short of all. */
  fallbackFrom(count: number): number {
    const fallbacks = this.#fallbacks;
    while (fallbacks.length <= count) fallbacks.push(this.after(fallbacks.at(-1)!, this.keys[fallbacks.length - 1]!));
    return fallbacks[count]!;
  }
}

/** Matches wherever the keys stand, and in few other places. Its group is the first key. */
function patternFor(keys: readonly string[]): RegExp {
  const longAt = keys.findIndex((key, index) => key.length > LONGEST_IN_PATTERN || index + 1 === KEYS_IN_PATTERN);
  const used = longAt < 0 ? keys : keys.slice(0, longAt + 1);
  const [first = "", ...rest] = used.map(spellingsOf);
  const last = used.at(-1) ?? "";
  const before = /^[a-z]/i.test(used[0] ?? "") ? String.raw`(?<![\w.-])` : "";
  const after = longAt < 0 && /[a-z]$/i.test(last) ? String.raw`(?![\w-]|\.\w)` : "";
  // The flag u makes a pattern slower, and is needed only to know the case of other letters.
  const flags = /[^\0-~]|k/i.test(used.join("")) ? "giu" : "gi";
  return new RegExp([`${before}(${first})`, ...rest].join(String.raw`\s*`) + after, flags);
}

function spellingsOf(key: string): string {
  if (MAY_BE_NUMBER.test(key))
    return `[+(1 .-]{0,6}${withoutPrefix(key).replace("+", "").split("").join("[ .()-]{0,3}")}`;
  const literal = key
    .slice(0, LONGEST_IN_PATTERN)
    .replace(/[\ud800-\udbff]$/, "")
    .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
    .replace(/['\u2019\u02bc]/g, "['\u2019\u02bc]")
    .replace(/\u0130|i\u0307/gi, "(?:\u0130|i\u0307)");
  return MAY_BE_LINK.test(key) ? String.raw`(?:(?:https?:)?\/\/)?${literal}\/?` : literal;
}

/** A North American number has its country code in its key, whether or not the text had it. */
function withoutPrefix(key: string): string {
  return key.startsWith("+1") && /^\+1\d{10}$/.test(key) ? key.slice(2) : key;
}
