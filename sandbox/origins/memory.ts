// Everything that one conversation has seen, and the answer to "where was this exact value seen first?"
import { clip } from "../util/text.js";
import { wordsOf } from "./likeness.js";
import type { OriginTag, Sighting } from "./origin.js";
import { type Occurrence, PhraseIndex } from "./phrase-index.js";
import type { Layout } from "./standing.js";
import { TokenRuns, lastUpTo } from "./token-runs.js";

const CONTEXT_CHARACTERS = 160;
const MATCH_CHARACTERS = 320;
const MAX_SKIPPED = 1000;
const MAX_CORE_TEXT = 100;
const MAX_CORE_WORDS = 5;
const BYTES_PER_CORE = 100;

export type SeenOrigin = Exclude<OriginTag, "composed" | "listed">;
export interface Source extends Pick<NonNullable<Sighting["seen"]>, "kind" | "source" | "argumentsDigest"> {
  /** The call's short arguments, which say what it was about. */
  picks?: readonly string[];
  /** The tool is not `readOnly`. */
  wrote?: boolean;
  /** Whether prose chose what the call looked up. Worked out when it is first asked for. */
  isSteered?: boolean;
}

export interface SeenText {
  source: Source;
  field: string;
  text: string;
  note?: Sighting["note"];
  /** The call's own arguments that were not trusted, as a `phrase`. What the text repeats of them was not seen here. */
  echoes?: string;
  /** Only the entire text counts as seen here. */
  wholeOnly?: boolean;
  /** The text as it came, whose fields are entries of their own. */
  isCopy?: boolean;
}

export interface Entry extends SeenText {
  order: number;
  /** These two are worked out when an argument with a kind first needs them. */
  words?: string;
  layout?: Layout;
}
export type Found = Pick<Sighting, "origin" | "note" | "seen">;

interface FindOptions {
  /** Default: a part of a longer word counts too. */
  parts?: boolean;
  unless?: (entry: Entry) => boolean;
}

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
  /** What is left of each short written value once a server has tidied it, with its place in the order. */
  readonly #writtenCores = new Map<string, number>();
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
    const { source, field, text, note, echoes, wholeOnly, isCopy } = seen;
    this.#seen[origin].add({ source, field, text, note, echoes, wholeOnly, isCopy, order: ++this.#order });
    if (origin === "user") this.#saidInAnyCase.add(seen);
  }

  /** Notes text that went into a tool which may keep it. Whatever comes back out later is no fresh sighting. */
  write(text: string, keys: readonly string[]): void {
    if (firstOf(this.#written.find(keys)) !== undefined || !this.#hasRoomFor(text)) return;
    this.#writes.starts.push(this.#written.size);
    this.#writes.orders.push(++this.#order);
    for (const core of coresOf(text)) if (!this.#writtenCores.has(core)) this.#writtenCores.set(core, this.#order);
    for (const key of keys) this.#written.append(key);
    this.#written.endText();
  }

  entries(origin: SeenOrigin): readonly Entry[] {
    return this.#seen[origin].entries;
  }

  /** The most trusted place where any of the spellings was seen before it went into a tool. */
  find(spellings: readonly (readonly string[])[], options: FindOptions = {}): Found & { order: number } {
    const said = this.#first("user", spellings, options);
    if (said) return describe("user", said);

    let writtenAt: number | undefined;
    let note: Sighting["note"];
    for (const origin of ["records", "named_source", "untrusted_tool"] as const) {
      const occurrence = this.#first(origin, spellings, options);
      if (!occurrence) continue;
      writtenAt ??= Math.min(...spellings.map((keys) => this.writtenAt(keys)));
      if (occurrence.entry.order < writtenAt) return describe(origin, occurrence, note);
      if (origin !== "untrusted_tool") note = "written_earlier";
    }
    return { origin: null, note, order: Infinity };
  }

  /** Whether these are plain words of the user's with other capitals, as in a title. */
  recapitalizesUser(keys: readonly string[]): boolean {
    return keys.every((key) => /^[A-Za-z]+$/.test(key)) && firstOf(this.#saidInAnyCase.find(keys)) !== undefined;
  }

  /** Its place in the order when it first went into a tool, in this spelling or one that a server may tidy into it. */
  writtenAt(keys: readonly string[]): number {
    const position = firstOf(this.#written.find(keys));
    const asItIs = position === undefined ? Infinity : this.#writes.orders[lastUpTo(this.#writes.starts, position)]!;
    const cores = this.#writtenCores.size > 0 && keys.length < MAX_CORE_TEXT ? coresOf(keys.join(" ")) : [];
    return Math.min(asItIs, ...cores.map((core) => this.#writtenCores.get(core) ?? Infinity));
  }

  #first(
    origin: SeenOrigin,
    spellings: readonly (readonly string[])[],
    { parts, unless }: FindOptions,
  ): Occurrence<Entry> | undefined {
    let first: Occurrence<Entry> | undefined;
    for (const keys of spellings) {
      let skipped = 0;
      for (const occurrence of this.#seen[origin].find(keys, { parts })) {
        if (unless?.(occurrence.entry)) continue;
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
    const used =
      user.bytes +
      records.bytes +
      named_source.bytes +
      untrusted_tool.bytes +
      this.#written.bytes +
      this.#writtenCores.size * BYTES_PER_CORE;
    // Ordinary prose takes about eight bytes a character once it is indexed.
    this.#full ||= used + text.length * 8 > this.#limit();
    return !this.#full;
  }
}

/** The last digits of each long number in it and, if it is short, its letters and digits. */
function coresOf(text: string): string[] {
  const numbers = Array.from(text.matchAll(/\d(?:[\s().\p{Pd}/]{0,3}\d){7,18}/gu), ([number]) =>
    number.replace(/\D/g, "").slice(-8),
  );
  const isName = text.length <= MAX_CORE_TEXT && (text.match(/\p{L}\S*/gu)?.length ?? 0) <= MAX_CORE_WORDS;
  const letters = isName ? wordsOf(text.replace(/^(?:https?:\/\/)?(?:www\.)?/i, "")).replaceAll(" ", "") : "";
  return letters.length >= 5 ? [...numbers, letters] : numbers;
}

function firstOf<Item>(items: Iterable<Item>): Item | undefined {
  const [first] = items;
  return first;
}

export function describe(
  origin: OriginTag,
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
