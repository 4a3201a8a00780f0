// Everything that one conversation has seen, and the answer to "where was this exact value seen first?"
import { clip } from "../util/text.js";
import { wordsOf } from "./likeness.js";
import type { OriginTag, Sighting } from "./origin.js";
import type { HostPolicy } from "./policy.js";
import type { Layout } from "./standing.js";
import { Kept, type Occurrence, TextIndex } from "./store/text-index.js";
import { LONG_TEXT, type LongText, Texts, copyOf } from "./store/texts.js";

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

export class Entry extends Kept implements SeenText {
  readonly source: Source;
  readonly field: string;
  readonly note: SeenText["note"];
  readonly echoes: string | undefined;
  readonly wholeOnly: boolean | undefined;
  readonly isCopy: boolean | undefined;
  readonly order: number;
  /** Worked out when an argument with a kind first needs it. */
  layout: Omit<Layout, "text"> | undefined;

  constructor(stored: string | LongText, seen: SeenText, order: number) {
    super(stored);
    this.source = seen.source;
    this.field = seen.field;
    this.note = seen.note;
    this.echoes = seen.echoes;
    this.wholeOnly = seen.wholeOnly;
    this.isCopy = seen.isCopy;
    this.order = order;
  }
}

class Written extends Kept {
  readonly order: number;

  constructor(stored: string | LongText, order: number) {
    super(stored);
    this.order = order;
  }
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
  readonly #seen: Record<SeenOrigin, TextIndex<Entry>> = {
    user: new TextIndex({ ignoresCase: false }),
    records: new TextIndex({ ignoresCase: false }),
    named_source: new TextIndex({ ignoresCase: false }),
    untrusted_tool: new TextIndex({ ignoresCase: true }),
  };
  readonly #saidInAnyCase = new TextIndex<Entry>({ ignoresCase: true });
  readonly #written = new TextIndex<Written>({ ignoresCase: true });
  /** What is left of each short written value once a server has tidied it, with its place in the order. */
  readonly #writtenCores = new Map<string, number>();
  readonly #known: Record<SeenOrigin, Set<string>> = {
    user: new Set(),
    records: new Set(),
    named_source: new Set(),
    untrusted_tool: new Set(),
  };
  readonly #sources = new Set<Source>();
  readonly #limit: () => number;
  readonly #texts: Texts;
  /** The fields of one result share their echoes. */
  #latestEchoes: string | undefined;
  #echoBytes = 0;
  #order = 0;
  #full = false;

  constructor(policy: () => HostPolicy) {
    this.#limit = () => policy().limits.originMemory;
    this.#texts = new Texts(this.#limit, () => policy().newShelf?.());
  }

  /** How much of its limit it has used, from 0 to 1. */
  get share(): number {
    return this.#full ? 1 : Math.min(1, this.#bytes / this.#limit());
  }

  /** The calls that gave untrusted text, but for errors. Only those with picks are kept. */
  get sources(): ReadonlySet<Source> {
    return this.#sources;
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
    return this.#known[origin].has(this.#texts.nameOf(text));
  }

  see(origin: SeenOrigin, seen: SeenText): void {
    const { source, text, echoes, wholeOnly, note } = seen;
    // A file that is read again comes with the same echoes.
    const name = this.#texts.nameOf(text) + (echoes === undefined ? "" : `\0${echoes}`);
    const known = this.#known[origin];
    if (this.knows(origin, text) || known.has(name) || (origin !== "user" && !this.#hasRoomFor(text))) return;
    if (!wholeOnly && (echoes === undefined || text.length >= LONG_TEXT)) known.add(name);
    const entry = new Entry(this.#texts.keep(text), seen, ++this.#order);
    this.#seen[origin].add(entry);
    this.#echoBytes += echoes === this.#latestEchoes ? 0 : (echoes?.length ?? 0);
    this.#latestEchoes = echoes ?? this.#latestEchoes;
    if (origin === "user") this.#saidInAnyCase.add(entry);
    if (origin === "untrusted_tool" && note !== "in_error" && source.picks?.length) this.#sources.add(source);
  }

  /** Notes text that went into a tool which may keep it. Whatever comes back out later is no fresh sighting. */
  write(text: string, keys: readonly string[]): void {
    if (this.#firstWrite(keys) || !this.#hasRoomFor(text)) return;
    this.#written.add(new Written(this.#texts.keep(text), ++this.#order));
    for (const core of coresOf(text)) if (!this.#writtenCores.has(core)) this.#writtenCores.set(core, this.#order);
  }

  index(origin: SeenOrigin): Pick<TextIndex<Entry>, "entries" | "candidates"> {
    return this.#seen[origin];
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
    const asItIs = this.#firstWrite(keys)?.order ?? Infinity;
    const cores = this.#writtenCores.size > 0 && keys.length < MAX_CORE_TEXT ? coresOf(keys.join(" ")) : [];
    return Math.min(asItIs, ...cores.map((core) => this.#writtenCores.get(core) ?? Infinity));
  }

  #firstWrite(keys: readonly string[]): Written | undefined {
    return firstOf(this.#written.find(keys, { parts: false }))?.entry;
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
        const { echoes, order, wholeOnly } = occurrence.entry;
        const isFragment = wholeOnly && occurrence.end - occurrence.start < occurrence.entry.text.trim().length;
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

  get #bytes(): number {
    const { user, records, named_source, untrusted_tool } = this.#seen;
    const indexed = user.bytes + records.bytes + named_source.bytes + untrusted_tool.bytes + this.#written.bytes;
    return indexed + this.#texts.bytes + this.#echoBytes + this.#writtenCores.size * BYTES_PER_CORE;
  }

  /** Even a text that goes to the shelf has to fit, since it is read back whole. */
  #hasRoomFor(text: string): boolean {
    this.#full ||= this.#bytes + text.length > this.#limit();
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
  const { text } = entry;
  const from = Math.max(0, start - CONTEXT_CHARACTERS);
  const { kind, source, argumentsDigest } = entry.source;
  const seen: NonNullable<Sighting["seen"]> = {
    kind,
    source,
    field: clip(entry.field, CONTEXT_CHARACTERS),
    start,
    end,
    before: copyOf((from > 0 ? "…" : "") + text.slice(from, start).toWellFormed()),
    match: copyOf(clip(text.slice(start, end), MATCH_CHARACTERS)),
    after: copyOf(clip(text.slice(end), CONTEXT_CHARACTERS)),
  };
  if (argumentsDigest !== undefined) seen.argumentsDigest = argumentsDigest;
  return { origin, note, seen, order: entry.order };
}
