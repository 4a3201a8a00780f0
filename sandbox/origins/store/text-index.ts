// Texts in the order in which they came. Taking one in costs one pass, and it is read again only if a value may be in it.
import { keepLatest } from "../../util/keep-latest.js";
import { Phrase, type Span } from "./phrase.js";
import { TextFilter } from "./text-filter.js";
import { LONG_TEXT, type LongText, bytesOf } from "./texts.js";

/** Short texts share a filter, until they have this many characters. */
const PAGE_CHARACTERS = 2 * LONG_TEXT;
const BYTES_PER_ENTRY = 200;
const MAX_REMEMBERED = 500;

/** What the index needs of an entry. */
export class Kept {
  readonly stored: string | LongText;

  constructor(stored: string | LongText) {
    this.stored = stored;
  }

  get text(): string {
    return typeof this.stored === "string" ? this.stored : this.stored.read();
  }
}

export interface Occurrence<Entry> extends Span {
  entry: Entry;
}

interface Page {
  filter: TextFilter;
  /** Its entries, by their places. */
  from: number;
  to: number;
}

export class TextIndex<Entry extends Kept> {
  readonly entries: Entry[] = [];
  /** The memory that it holds, but for its long texts. */
  bytes = 0;
  readonly #ignoresCase: boolean;
  readonly #pages: Page[] = [];
  /** For phrases that took long to look for: the entries before this place do not have them. */
  readonly #absentBefore = new Map<string, number>();
  #roomInPage = 0;

  constructor({ ignoresCase }: { ignoresCase: boolean }) {
    this.#ignoresCase = ignoresCase;
  }

  add(entry: Entry): void {
    const { stored } = entry;
    const place = this.entries.push(entry) - 1;
    this.bytes += BYTES_PER_ENTRY;
    if (typeof stored !== "string") {
      this.#roomInPage = 0;
      return void this.#pages.push({ filter: stored.filter, from: place, to: place + 1 });
    }
    if (this.#roomInPage <= stored.length) {
      const filter = new TextFilter((this.#roomInPage = PAGE_CHARACTERS));
      this.#pages.push({ filter, from: place, to: place });
      this.bytes += filter.bytes;
    }
    const page = this.#pages.at(-1)!;
    page.filter.add(stored);
    page.to++;
    this.#roomInPage -= stored.length;
    this.bytes += bytesOf(stored);
  }

  /** The places of the entries that may have all these clues, oldest first. */
  *candidates(clues: number[], from = 0): Generator<number> {
    for (let next = this.#nextPage(clues, 0, from); next >= 0; next = this.#nextPage(clues, next + 1, from)) {
      const page = this.#pages[next]!;
      for (let place = Math.max(from, page.from); place < page.to; place++) yield place;
    }
  }

  /** Where the keys stand one after another, oldest first. By default a part of a longer word counts too. */
  find(keys: readonly string[], { parts = true } = {}): Iterable<Occurrence<Entry>> {
    if (keys.length === 0 || this.entries.length === 0) return [];
    const phrase = Phrase.of(keys);
    const firstPage = this.#nextPage(phrase.clues, 0, 0);
    const name = keys.length === 1 ? `${parts} ${keys[0]}` : undefined;
    return firstPage < 0 ? [] : this.#occurrences(phrase, parts, name, this.#pages[firstPage]!.from);
  }

  *#occurrences(
    phrase: Phrase,
    parts: boolean,
    name: string | undefined,
    earliest: number,
  ): Generator<Occurrence<Entry>> {
    let [readInVain, isFound] = [0, false];
    const remember = (place: number): void => {
      if (name && !isFound && readInVain > PAGE_CHARACTERS) keepLatest(this.#absentBefore, name, place, MAX_REMEMBERED);
    };
    for (const place of this.candidates(phrase.clues, this.#absentBefore.get(name ?? "") ?? earliest)) {
      const entry = this.entries[place]!;
      const { text } = entry;
      for (const span of phrase.mayBeIn(text) ? phrase.spansIn(text, { ignoresCase: this.#ignoresCase, parts }) : []) {
        remember(place);
        isFound = true;
        yield { entry, ...span };
      }
      readInVain += text.length;
    }
    remember(this.entries.length);
  }

  #nextPage(clues: number[], first: number, from: number): number {
    const pages = this.#pages;
    for (let index = first; index < pages.length; index++)
      if (pages[index]!.to > from && pages[index]!.filter.mayHold(clues)) return index;
    return -1;
  }
}
