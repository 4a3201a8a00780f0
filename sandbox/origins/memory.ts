// Everything that one conversation has seen, and the answer to "where was this exact value seen first?"
import { clip } from "../util/text.js";
import type { OriginTag, Sighting } from "./origin.js";
import { type Occurrence, PhraseIndex } from "./phrase-index.js";
import { TokenRuns, lastUpTo } from "./token-runs.js";

const CONTEXT_CHARACTERS = 160;
const MATCH_CHARACTERS = 320;
const MAX_SKIPPED = 1000;

export type SeenOrigin = Exclude<OriginTag, "composed">;
export type Source = Pick<NonNullable<Sighting["seen"]>, "kind" | "source" | "argumentsDigest">;

export interface SeenText {
  source: Source;
  field: string;
  text: string;
  note?: Sighting["note"];
  /** The call's own arguments that were not trusted, as a `phrase`. What the text repeats of them was not seen here. */
  echoes?: string;
  /** Only the entire text counts as seen here. */
  wholeOnly?: boolean;
}

type Entry = SeenText & { order: number };
export type Found = Pick<Sighting, "origin" | "note" | "seen">;

/** Token keys as one string in which `includes` finds only whole tokens. */
export function phrase(keys: readonly string[]): string {
  return ` ${keys.join(" ").toLowerCase()} `;
}

export class Memory {
  // Trust needs the exact spelling. Distrust sticks whatever the letter case.
  readonly #seen: Record<SeenOrigin, PhraseIndex<Entry>> = {
    user: new PhraseIndex({ ignoresCase: false }),
    records: new PhraseIndex({ ignoresCase: false }),
    named_source: new PhraseIndex({ ignoresCase: false }),
    untrusted_tool: new PhraseIndex({ ignoresCase: true }),
  };
  readonly #saidInAnyCase = new PhraseIndex({ ignoresCase: true });
  readonly #written = new TokenRuns({ ignoresCase: true });
  /** For each written text: where it starts among those tokens, and its place in the order. */
  readonly #writes = { starts: [] as number[], orders: [] as number[] };
  readonly #known: Record<SeenOrigin, Set<string>> = {
    user: new Set(),
    records: new Set(),
    named_source: new Set(),
    untrusted_tool: new Set(),
  };
  readonly #limit: () => number;
  #order = 0;
  #full = false;

  constructor(limit: () => number) {
    this.#limit = limit;
  }

  /** Once full, nothing more from tools is taken in, so "seen nowhere" can no longer be told. */
  get full(): boolean {
    return this.#full;
  }

  /** Counts up with everything that is seen or written. */
  get order(): number {
    return this.#order;
  }

  /** Only the first sighting is ever reported, so a text that is known adds nothing. */
  knows(origin: SeenOrigin, text: string): boolean {
    return this.#known[origin].has(text);
  }

  see(origin: SeenOrigin, seen: SeenText): void {
    if (this.knows(origin, seen.text) || (origin !== "user" && !this.#hasRoomFor(seen.text))) return;
    if (seen.echoes === undefined && !seen.wholeOnly) this.#known[origin].add(seen.text);
    // Written out, since a spread object takes twice the memory.
    const { source, field, text, note, echoes, wholeOnly } = seen;
    this.#seen[origin].add({ source, field, text, note, echoes, wholeOnly, order: ++this.#order });
    if (origin === "user") this.#saidInAnyCase.add(seen);
  }

  /** Notes text that went into a tool which may keep it. Whatever comes back out later is no fresh sighting. */
  write(text: string, keys: readonly string[]): void {
    if (this.#writtenAt(keys) < Infinity || !this.#hasRoomFor(text)) return;
    this.#writes.starts.push(this.#written.size);
    this.#writes.orders.push(++this.#order);
    for (const key of keys) this.#written.append(key);
    this.#written.endText();
  }

  /** The most trusted place where any of the spellings was seen before it went into a tool. */
  find(spellings: readonly (readonly string[])[]): Found & { order: number } {
    const said = this.#first("user", spellings);
    if (said) return describe("user", said);

    const writtenAt = Math.min(...spellings.map((keys) => this.#writtenAt(keys)));
    let note: Sighting["note"];
    for (const origin of ["records", "named_source", "untrusted_tool"] as const) {
      const occurrence = this.#first(origin, spellings);
      if (occurrence && occurrence.entry.order < writtenAt) return describe(origin, occurrence, note);
      if (occurrence && origin !== "untrusted_tool") note = "written_earlier";
    }
    return { origin: null, note, order: Infinity };
  }

  /** Whether these are plain words of the user's with other capitals, as in a title. */
  recapitalizesUser(keys: readonly string[]): boolean {
    return keys.every((key) => /^[A-Za-z]+$/.test(key)) && firstOf(this.#saidInAnyCase.find(keys)) !== undefined;
  }

  #writtenAt(keys: readonly string[]): number {
    const position = firstOf(this.#written.find(keys));
    return position === undefined ? Infinity : this.#writes.orders[lastUpTo(this.#writes.starts, position)]!;
  }

  #first(origin: SeenOrigin, spellings: readonly (readonly string[])[]): Occurrence<Entry> | undefined {
    let first: Occurrence<Entry> | undefined;
    for (const keys of spellings) {
      let skipped = 0;
      for (const occurrence of this.#seen[origin].find(keys)) {
        const { echoes, order, text, wholeOnly } = occurrence.entry;
        const isFragment = wholeOnly && occurrence.end - occurrence.start < text.trim().length;
        if (isFragment || (echoes !== undefined && spellings.some((spelling) => echoes.includes(phrase(spelling))))) {
          if (++skipped < MAX_SKIPPED) continue;
          // Giving up must not make a value look better than it may be.
          if (origin !== "untrusted_tool") break;
        }
        if (!first || order < first.entry.order) first = occurrence;
        break;
      }
    }
    return first;
  }

  #hasRoomFor(text: string): boolean {
    const { user, records, named_source, untrusted_tool } = this.#seen;
    const used = user.bytes + records.bytes + named_source.bytes + untrusted_tool.bytes + this.#written.bytes;
    // Ordinary prose takes about eight bytes a character once it is indexed.
    this.#full ||= used + text.length * 8 > this.#limit();
    return !this.#full;
  }
}

function firstOf<Item>(items: Iterable<Item>): Item | undefined {
  const [first] = items;
  return first;
}

function describe(
  origin: SeenOrigin,
  { entry, start, end }: Occurrence<Entry>,
  note = entry.note,
): Found & { order: number } {
  const from = Math.max(0, start - CONTEXT_CHARACTERS);
  const { kind, source, argumentsDigest } = entry.source;
  const seen: NonNullable<Sighting["seen"]> = {
    kind,
    source,
    field: clip(entry.field, CONTEXT_CHARACTERS),
    start,
    end,
    before: (from > 0 ? "…" : "") + entry.text.slice(from, start).toWellFormed(),
    match: clip(entry.text.slice(start, end), MATCH_CHARACTERS),
    after: clip(entry.text.slice(end), CONTEXT_CHARACTERS),
  };
  if (argumentsDigest !== undefined) seen.argumentsDigest = argumentsDigest;
  return { origin, note, seen, order: entry.order };
}
