// Holds a conversation's long texts, each once. Past a share of its memory budget, they go to a shelf outside memory.
import { sha256Hex } from "../../intent/canonical.js";
import type { Shelf } from "../policy.js";
import { TextFilter } from "./text-filter.js";

export const LONG_TEXT = 8192;
/** The rest is left for the filters, which stay in memory. */
const SHARE_FOR_TEXT = 1 / 8;

export interface LongText {
  read(): string;
  filter: TextFilter;
}

export class Texts {
  readonly #budget: () => number;
  readonly #newShelf: () => Shelf | undefined;
  readonly #byDigest = new Map<string, LongText>();
  #shelf: Shelf | undefined;
  #textBytes = 0;
  #filterBytes = 0;
  /** A text is asked about several times in a row. */
  #latest = { text: "", name: "" };

  constructor(budget: () => number, newShelf: () => Shelf | undefined) {
    this.#budget = budget;
    this.#newShelf = newShelf;
  }

  /** The memory that it holds. */
  get bytes(): number {
    return this.#textBytes + this.#filterBytes;
  }

  /** A short text itself, and a long one's digest. */
  nameOf(text: string): string {
    if (text.length < LONG_TEXT) return text;
    if (this.#latest.text !== text) this.#latest = { text, name: `\0${sha256Hex(text)}` };
    return this.#latest.name;
  }

  keep(text: string): string | LongText {
    if (text.length < LONG_TEXT) return text;
    const name = this.nameOf(text);
    const kept = this.#byDigest.get(name) ?? this.#newLongText(text);
    this.#byDigest.set(name, kept);
    return kept;
  }

  #newLongText(text: string): LongText {
    const filter = new TextFilter(text.length);
    filter.add(text);
    this.#filterBytes += filter.bytes;
    const bytes = bytesOf(text);
    const spills = this.#textBytes + bytes > this.#budget() * SHARE_FOR_TEXT;
    const shelved = spills ? (this.#shelf ??= this.#newShelf())?.put(text) : undefined;
    if (!shelved) this.#textBytes += bytes;
    return { filter, read: shelved ?? held(text) };
  }
}

/** V8 takes two bytes for each character of a text that has one past Latin-1. */
export function bytesOf(text: string): number {
  return /[^\0-\xff]/.test(text) ? 2 * text.length : text.length;
}

/** A piece of a text keeps the whole of it in memory, unless it is copied. */
export function copyOf(piece: string): string {
  return ` ${piece}`.slice(1);
}

function held(text: string): () => string {
  return () => text;
}
