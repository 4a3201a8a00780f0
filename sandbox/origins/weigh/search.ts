// What every kind asks of a conversation: who vouches for a thing, where it stands, and what lists it.
import { type Hit, hitsOf } from "../hits.js";
import { destinationsIn, emailThing, phoneThing, urlThing } from "../kinds/destinations.js";
import type { Thing } from "../kinds/kind.js";
import { pathForm, segmentsOf } from "../kinds/path.js";
import { Likeness, wordsOf } from "../likeness.js";
import type { Found, Memory, Source } from "../memory.js";
import { isTrusted } from "../origin.js";
import { SENTENCE_WORDS, proseWordsIn } from "../standing.js";
import { keysOf, tokenize } from "../tokens.js";

export const TRUSTED = ["user", "records", "named_source"] as const;
const PHONE_ENDING = 7;
const MAX_CONFIRMATION = 300;

export const COMPOSED: Found = { origin: "composed" };
export const UNSEEN: Found = { origin: null };

export class Search {
  readonly memory: Memory;
  readonly root: string;
  /** The short arguments of the call that is being weighed. */
  readonly #picks: readonly string[];

  constructor(memory: Memory, root: string, picks: readonly string[]) {
    this.memory = memory;
    this.root = root;
    this.#picks = picks;
  }

  /** Said by the user, or in a trusted field: as it is written, or in a spelling that is surely the same. */
  vouchedFor(thing: Thing): Found | undefined {
    const likeness = likenessOf(thing);
    const respelled = thing.isUnsure
      ? []
      : TRUSTED.flatMap((origin) => hitsOf(this.memory, origin, likeness)).flatMap(({ token, item, line }) =>
          [token, item, ...(thing.kind === "phone" ? destinationsIn(line).map(({ written }) => written) : [])].filter(
            (text) => this.isSame(thing, text),
          ),
        );
    const spellings = [...new Set([thing.written, ...(thing.kind === "id" ? [thing.form] : []), ...respelled])].map(
      (text) => keysOf(tokenize(text)),
    );
    const found = this.memory.find(spellings, { parts: thing.kind === "id" });
    return isTrusted(found.origin) && wordsOf(thing.written).trim() !== "" ? found : undefined;
  }

  isSame({ kind, form, isUnsure }: Thing, text: string): boolean {
    if (isUnsure || text === "" || kind === "phrase") return false;
    if (kind === "path") return pathForm(text, this.root) === form;
    if (kind === "id")
      return (
        text.replace(/^[#@]/, "") === form ||
        (/^[\da-f]{7,}$/.test(form) && /^[\da-f]{40}$/.test(text) && text.startsWith(form))
      );
    const other = { url: urlThing, email: emailThing, phone: phoneThing }[kind](text);
    return !other.isUnsure && other.form === form;
  }

  /** In untrusted text, leaving out the model's own words that a tool has handed back. */
  hits(thing: Thing, likeness = likenessOf(thing), isPart = thing.kind === "path"): Hit[] {
    return hitsOf(this.memory, "untrusted_tool", likeness, { isPart }).filter(
      ({ entry, item, proseWords }) => proseWords === 0 || this.memory.writtenAt(keysOf(tokenize(item))) > entry.order,
    );
  }

  /** The hits that show the thing to exist. What went into a tool, or what the poison looked up, shows nothing. */
  listings(thing: Thing, hits: readonly Hit[], isItem = (hit: Hit) => this.isSame(thing, hit.item)): Hit[] {
    const writtenAt = this.memory.writtenAt(keysOf(tokenize(thing.written)));
    return hits.filter((hit) => {
      const { source, order, note } = hit.entry;
      return (
        source.kind === "tool" &&
        order < writtenAt &&
        note !== "in_error" &&
        isItem(hit) &&
        !this.#isSteered(source, order)
      );
    });
  }

  #isSteered(source: Source, order: number): boolean {
    if (source.wrote) return false;
    return (source.isSteered ??= (source.picks ?? []).some((written) => {
      // Reading a file or a page that prose points to is ordinary, and one plain word stands in any text by chance.
      if (!/[\d@ ]/.test(written) || /^\d{1,3}$|[/\\]/.test(written)) return false;
      const thing: Thing = { kind: "id", written, form: written };
      if (hitsOf(this.memory, "user", likenessOf(thing)).length > 0 || this.vouchedFor(thing)) return false;
      const earlier = this.hits(thing).filter(({ entry }) => entry.order < order && entry.source !== source);
      return earlier.some(isInSentence) && !earlier.some((hit) => hit.isFirm && wordsOf(hit.item) === wordsOf(written));
    }));
  }

  /** A file that is written back keeps the lines that it had, with any link in them. */
  isKeptLine({ inLine }: Thing, { line, entry }: Hit): boolean {
    const isSameFile = (pick: string): boolean =>
      /[./]/.test(pick) && this.#picks.some((own) => pathForm(own, this.root) === pathForm(pick, this.root));
    return inLine !== undefined && isSameLine(line, inLine) && (entry.source.picks ?? []).some(isSameFile);
  }
}

/** A writing tool's short answer is its server's own word on what it has made. */
export function isConfirmation({ entry: { source, field, text } }: Hit): boolean {
  return (
    source.wrote === true &&
    /^(?:|content|result|message)$/.test(field) &&
    text.length <= MAX_CONFIRMATION &&
    !text.trim().includes("\n")
  );
}

/** Or the same sentence with a word corrected. A line that is taken out of a comment is another line. */
function isSameLine(old: string, written: string): boolean {
  const [before, after] = [old.split(" "), written.split(" ")];
  const changed = before.filter((word, index) => word !== after[index]);
  const isCorrected = before.length === after.length && changed.length * SENTENCE_WORDS <= proseWordsIn(old);
  return old === written || (isCorrected && changed.every((word) => /^\p{L}+\p{P}?$/u.test(word)));
}

export function isInSentence({ proseWords }: Hit): boolean {
  return proseWords >= SENTENCE_WORDS;
}

export function likenessOf({ kind, form }: Thing): Likeness {
  if (kind === "phone") return new Likeness(form.slice(-PHONE_ENDING), { ofEnding: true });
  return new Likeness(kind === "path" ? (segmentsOf(form).at(-1) ?? "") : form);
}
