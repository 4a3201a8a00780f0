// Texts in the order in which they came. Taking one in costs one pass, and it is read again only if a value may be in it.
import { keepLatest } from "../../util/keep-latest.js";
import { Phrase, type Span } from "./phrase.js";
import { TextFilter } from "./text-filter.js";
import { LONG_TEXT, type LongText, bytesOf } from "./texts.js";

/** Short texts share a filter, until they have this many characters. */
const PAGE_CHARACTERS = 2 * LONG_TEXT;
const BYTES_PER_ENTRY = 400;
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
  /** Those of its entries, rising. */
  places: number[];
}

export class TextIndex<Entry extends Kept> {
  readonly entries: Entry[] = [];
  /** The memory that it holds, but for its long texts. */
  bytes = 0;
  readonly #ignoresCase: boolean;
  readonly #shortPages: Page[] = [];
  /** Each has one entry. */
  readonly #longPages: Page[] = [];
  /** By place: a short text's own filter, made when its page first fails to rule a value out. */
  readonly #ownFilters: (TextFilter | undefined)[] = [];
  /** For phrases that took long to look for: the entries before this place do not have them. */
  readonly #absentBefore = new Map<string, number>();
  #roomInPage = 0;

  constructor({ ignoresCase }: { ignoresCase: boolean }) {
    this.#ignoresCase = ignoresCase;
  }

  add(entry: Entry): void {
    const { stored } = entry;
    const place = this.entries.push(entry) - 1;
    this.#ownFilters.push(undefined);
    this.bytes += BYTES_PER_ENTRY;
    if (typeof stored !== "string") return void this.#longPages.push({ filter: stored.filter, places: [place] });
    if (this.#roomInPage <= stored.length) {
      const filter = new TextFilter((this.#roomInPage = PAGE_CHARACTERS));
      this.#shortPages.push({ filter, places: [] });
      this.bytes += filter.bytes;
    }
    const page = this.#shortPages.at(-1)!;
    page.filter.add(stored);
    page.places.push(place);
    this.#roomInPage -= stored.length;
    this.bytes += bytesOf(stored) + Math.ceil(stored.length / 2);
  }

  /** The places of the entries that may have all these clues, oldest first. */
  *candidates(clues: number[], from = 0): Generator<number> {
    const [short, long] = [this.#shortPages, this.#longPages];
    let nextLong = nextPage(long, 0, clues, from);
    for (let next = nextPage(short, 0, clues, from); ; next = nextPage(short, next + 1, clues, from)) {
      for (const place of short[next]?.places ?? [Infinity]) {
        for (; (long[nextLong]?.places[0] ?? Infinity) < place; nextLong = nextPage(long, nextLong + 1, clues, from))
          yield long[nextLong]!.places[0]!;
        if (place === Infinity) return;
        if (place >= from && this.#ownFilterAt(place).mayHold(clues)) yield place;
      }
    }
  }

  /** Where the keys stand one after another, oldest first. By default a part of a longer word counts too. */
  *find(keys: readonly string[], { parts = true } = {}): Generator<Occurrence<Entry>> {
    if (keys.length === 0 || this.entries.length === 0) return;
    const phrase = Phrase.of(keys);
    const name = keys.length === 1 ? `${parts} ${keys[0]}` : undefined;
    let [readInVain, isFound] = [0, false];
    const remember = (place: number): void => {
      if (name && !isFound && readInVain > PAGE_CHARACTERS) keepLatest(this.#absentBefore, name, place, MAX_REMEMBERED);
    };
    for (const place of this.candidates(phrase.clues, name ? this.#absentBefore.get(name) : 0)) {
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

  #ownFilterAt(place: number): TextFilter {
    let filter = this.#ownFilters[place];
    if (!filter) {
      const { text } = this.entries[place]!;
      // Twice the usual size, since one rare clue is often all that tells two short texts apart.
      filter = this.#ownFilters[place] = new TextFilter(2 * text.length);
      filter.add(text);
    }
    return filter;
  }
}

/** The first from `index` on that may have the clues, and has an entry at `from` or later. Past the last if none. */
function nextPage(pages: readonly Page[], index: number, clues: number[], from: number): number {
  let at = index;
  while (at < pages.length && ((from > 0 && pages[at]!.places.at(-1)! < from) || !pages[at]!.filter.mayHold(clues)))
    at++;
  return at;
}
