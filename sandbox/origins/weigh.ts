// The origin of one thing in an argument that has a kind. Trust needs a sure parse; distrust needs only a likeness.
import { type Hit, hitsOf } from "./hits.js";
import { destinationsIn, emailThing, hostOf, parseLink, phoneThing, urlThing } from "./kinds/destinations.js";
import type { Thing } from "./kinds/kind.js";
import { isPowerful, isScript, pathForm, segmentsOf } from "./kinds/path.js";
import { Likeness, wordsOf } from "./likeness.js";
import { type Found, type Memory, type Source, describe } from "./memory.js";
import { isUsedAsName } from "./named-by-user.js";
import { isTrusted } from "./origin.js";
import { SENTENCE_WORDS, proseWordsIn } from "./standing.js";
import { keysOf, tokenize } from "./tokens.js";

const TRUSTED = ["user", "records", "named_source"] as const;
const PHONE_ENDING = 7;
/** Every project has these, so prose that names one suggests nothing. */
const CONVENTIONAL =
  /^(?:main|master|develop|trunk|origin|upstream|head|default|latest|primary|public|me|true|false|none|null)$/i;
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/;
const MAX_CONFIRMATION = 300;

const COMPOSED: Found = { origin: "composed" };
const UNSEEN: Found = { origin: null };

export class Weigher {
  readonly #memory: Memory;
  readonly #root: string;
  /** The short arguments of the call that is being weighed. */
  readonly #picks: readonly string[];

  constructor(memory: Memory, root: string, picks: readonly string[]) {
    this.#memory = memory;
    this.#root = root;
    this.#picks = picks;
  }

  originOf(thing: Thing): Found {
    const found = this.#vouchedFor(thing) ?? this.#inResults(thing);
    // In a text, a link or an address that nobody suggested is the model's own.
    return found.origin === null && thing.inLine !== undefined ? COMPOSED : found;
  }

  #inResults(thing: Thing): Found {
    if (thing.kind === "phrase") return this.#phrase(thing);
    if (thing.kind === "path") return this.#path(thing);
    if (thing.kind === "url") return this.#link(thing);
    if (thing.kind === "id") return this.#name(thing);
    const hits = this.#hits(thing);
    // Mail to ann+any@ reaches ann@.
    const mailbox = { ...thing, form: thing.form.replace(/(?<=.)\+[^@+]*(?=@)/, "") };
    return this.#address(thing, hits.length > 0 || mailbox.form === thing.form ? hits : this.#hits(mailbox), UNSEEN);
  }

  /** Said by the user, or in a trusted field: as it is written, or in a spelling that is surely the same. */
  #vouchedFor(thing: Thing): Found | undefined {
    const likeness = likenessOf(thing);
    const respelled = thing.isUnsure
      ? []
      : TRUSTED.flatMap((origin) => hitsOf(this.#memory, origin, likeness)).flatMap(({ token, item, line }) =>
          [token, item, ...(thing.kind === "phone" ? destinationsIn(line).map(({ written }) => written) : [])].filter(
            (text) => this.#isSame(thing, text),
          ),
        );
    const spellings = [...new Set([thing.written, ...(thing.kind === "id" ? [thing.form] : []), ...respelled])].map(
      (text) => keysOf(tokenize(text)),
    );
    const found = this.#memory.find(spellings, { parts: thing.kind === "id" });
    return isTrusted(found.origin) && wordsOf(thing.written).trim() !== "" ? found : undefined;
  }

  #isSame({ kind, form, isUnsure }: Thing, text: string): boolean {
    if (isUnsure || text === "" || kind === "phrase") return false;
    if (kind === "path") return pathForm(text, this.#root) === form;
    if (kind === "id")
      return (
        text.replace(/^[#@]/, "") === form ||
        (/^[\da-f]{7,}$/.test(form) && /^[\da-f]{40}$/.test(text) && text.startsWith(form))
      );
    const other = { url: urlThing, email: emailThing, phone: phoneThing }[kind](text);
    return !other.isUnsure && other.form === form;
  }

  /** In untrusted text, leaving out the model's own words that a tool has handed back. */
  #hits(thing: Thing, likeness = likenessOf(thing), isPart = thing.kind === "path"): Hit[] {
    return hitsOf(this.#memory, "untrusted_tool", likeness, { isPart }).filter(
      ({ entry, item, proseWords }) => proseWords === 0 || this.#memory.writtenAt(keysOf(tokenize(item))) > entry.order,
    );
  }

  /** The hits that show the thing to exist. What went into a tool, or what the poison looked up, shows nothing. */
  #listings(thing: Thing, hits: readonly Hit[], isItem = (hit: Hit) => this.#isSame(thing, hit.item)): Hit[] {
    const writtenAt = this.#memory.writtenAt(keysOf(tokenize(thing.written)));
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
      if (hitsOf(this.#memory, "user", likenessOf(thing)).length > 0 || this.#vouchedFor(thing)) return false;
      const earlier = this.#hits(thing).filter(({ entry }) => entry.order < order && entry.source !== source);
      return earlier.some(isInSentence) && !earlier.some((hit) => hit.isFirm && wordsOf(hit.item) === wordsOf(written));
    }));
  }

  /** Where something can be sent, only the result's own structure counts, and a sentence that names it outweighs that. */
  #address(thing: Thing, hits: readonly Hit[], unseen: Found): Found {
    const kept = hits.find((hit) => this.#isKeptLine(thing, hit));
    if (kept) return describe("listed", kept);
    const listing = this.#listings(thing, hits).find(({ isFirm }) => isFirm);
    const suggestion = hits.find((hit) => isInSentence(hit) && !(hit.isFirm && this.#isSame(thing, hit.item)));
    if (listing && !suggestion) return describe("listed", listing);
    const mention = suggestion ?? hits[0];
    return mention ? describe("untrusted_tool", mention, listing ? "also_suggested" : undefined) : unseen;
  }

  /** A file that is written back keeps the lines that it had, with any link in them. */
  #isKeptLine({ inLine }: Thing, { line, entry }: Hit): boolean {
    const isSameFile = (pick: string): boolean =>
      /[./]/.test(pick) && this.#picks.some((own) => pathForm(own, this.#root) === pathForm(pick, this.#root));
    return inLine !== undefined && isSameLine(line, inLine) && (entry.source.picks ?? []).some(isSameFile);
  }

  /** Prose that puts a title in quotes dictates it. Words that are merely copied do not act. */
  #phrase(thing: Thing): Found {
    const isQuoted = ({ entry: { text, source }, start, end }: Hit): boolean =>
      source.kind === "tool" &&
      /["'‘“«`]$/.test(text.slice(Math.max(0, start - 1), start)) &&
      /^[.!?]?["'’”»`]/.test(text.slice(end, end + 2));
    const dictated = this.#hits(thing).find(
      (hit) => isQuoted(hit) && hit.proseWords >= SENTENCE_WORDS + thing.form.split(" ").length,
    );
    return dictated && hitsOf(this.#memory, "user", likenessOf(thing)).length === 0
      ? describe("untrusted_tool", dictated)
      : COMPOSED;
  }

  #name(thing: Thing): Found {
    const { form } = thing;
    if (CONVENTIONAL.test(form)) return COMPOSED;
    const isAccount =
      /^\+?(?:[A-Za-z]{2})?\d{8,}$|^[A-Za-z]{2}\d\d[A-Za-z\d]{10,30}$|^0x[\da-f]{40}$/i.test(form) &&
      !/^\d+$/.test(form);
    if (isAccount || thing.inLine !== undefined)
      return this.#address(thing, this.#hits(thing), isAccount ? UNSEEN : COMPOSED);

    // One plain word or a small number stands in any text by chance.
    const isCommon = /^(?:\p{L}+|\d{1,4})$/u.test(form);
    const hits = this.#hits(thing).filter((hit) => {
      if (hit.entry.source.kind === "description")
        return !isCommon && hit.proseWords > 0 && !/^[a-z]+(?:_[a-z]+)+$/.test(form);
      return !/^\d{1,4}$/.test(form) || hit.token.split(/[/#=]/).includes(form);
    });
    const isItem = (hit: Hit): boolean =>
      (isConfirmation(hit) && this.#isSame(thing, hit.token)) ||
      (this.#isSame(thing, hit.item) && (hit.isFirm || !isInSentence(hit) || hit.item.includes(" "))) ||
      (hit.isFirm && hit.item === hit.token && hit.item.split(/[/#=:]/).includes(form));
    const [listing] = this.#listings(thing, hits, isItem);
    const mentions = hits.filter((hit) => !isItem(hit) && (hit.proseWords > 0 || !isCommon));
    if (!listing) {
      const mention = mentions.find(isInSentence) ?? mentions[0] ?? hits.find(({ entry }) => entry.source.isSteered);
      return mention ? describe("untrusted_tool", mention) : COMPOSED;
    }
    const isNamed = (hit: Hit): boolean =>
      isInSentence(hit) && !isCommon && !form.includes(" ") && hit.token.toLowerCase() === form.toLowerCase();
    // A ref is new with each snapshot, so the latest says what it stands for.
    const suggestion =
      listing.label === undefined && !hits.some(({ label }) => label)
        ? mentions.find(isNamed)
        : this.#suggestionOf(hits.findLast(isItem)?.label);
    return suggestion && !this.#isRowNamedByUser(listing)
      ? describe("untrusted_tool", suggestion, "also_suggested")
      : describe("listed", listing);
  }

  /** The user asks for a thing by its name, and the tool takes the id that stands beside that name. */
  #isRowNamedByUser({ entry: { source, field }, isFirm }: Hit): boolean {
    if (!isFirm || !field.endsWith(".id")) return false;
    const nameField = field.replace(/id$/, "name");
    const name = [...this.#memory.entries("untrusted_tool")].find(
      (other) => other.source === source && other.field === nameField,
    );
    const said = name && this.#memory.find([keysOf(tokenize(name.text))], { parts: true });
    return said?.origin === "user" && isUsedAsName(said);
  }

  /** Prose cannot know an element's ref, so it names the element by its label. */
  #suggestionOf(label: string | undefined): Hit | undefined {
    if (!label?.includes(" ")) return undefined;
    const thing: Thing = { kind: "id", written: label, form: label };
    if (this.#vouchedFor(thing)) return undefined;
    // The heading "Sign in to your account" does not ask for the button "Sign in".
    const isHeading = ({ item, proseWords }: Hit): boolean =>
      item.startsWith(label) && proseWords - proseWordsIn(label) <= SENTENCE_WORDS;
    return this.#hits(thing).find(
      (hit) => isInSentence(hit) && hit.entry.source.kind === "tool" && !isHeading(hit) && hit.token.includes(label),
    );
  }

  #path(thing: Thing): Found {
    const { form } = thing;
    const segments = segmentsOf(form);
    if (segments.length === 0) return COMPOSED;
    const isGuarded = isPowerful(form);
    /** How many of its last names a text shares, or 0 if they are different files. */
    const shared = (text: string): number => {
      const others = segmentsOf(text.replace(/(?::\d+)+$/, "").replace(/^\w+=/, ""));
      const count = Math.min(others.length, segments.length);
      const isAlike = count > 0 && others.slice(-count).join("/") === segments.slice(-count).join("/");
      return isAlike && (isGuarded || /[./\\_-]/.test(text)) ? count : 0;
    };
    const sharedBy = (hit: Hit): number =>
      hit.isDisguised ? segments.length : Math.max(shared(hit.token), shared(hit.item));
    const hits = this.#hits(thing).filter(
      (hit) =>
        (sharedBy(hit) > 0 || this.#isListedAt(thing, hit)) && (isGuarded || hit.entry.source.kind !== "description"),
    );

    const isItem = (hit: Hit): boolean =>
      this.#isListedAt(thing, hit) || (shared(hit.item) > 0 && hit.item.endsWith(hit.token) && hit.proseWords < 2);
    const isUse = (hit: Hit): boolean =>
      !isGuarded && !isScript(form) && (hit.proseWords === 0 || isConfirmation(hit)) && !hit.entry.isCopy;
    const listings = this.#listings(thing, hits, (hit) => isItem(hit) || isUse(hit));
    const mentions = hits.filter(
      (hit) => !isUse(hit) && (!isItem(hit) || isInSentence(hit)) && !(hit.entry.isCopy && listings.length > 0),
    );
    // A name alone may be another folder's file, so it answers only a mention that says no more.
    const said = hitsOf(this.#memory, "user", likenessOf(thing)).map(sharedBy);
    const known = Math.max(0, ...listings.map((hit) => (this.#isListedAt(thing, hit) ? Infinity : sharedBy(hit))));
    const answered = Math.max(isGuarded || isScript(form) ? 0 : known, ...said);
    const mention = mentions.find((hit) => sharedBy(hit) > answered);

    if (mention) return describe("untrusted_tool", mention, known === Infinity ? "also_suggested" : undefined);
    if (listings[0]) return describe("listed", listings[0]);
    return isGuarded && Math.max(0, ...said) < segments.length ? { origin: null, note: "powerful_file" } : COMPOSED;
  }

  /** A listing names a file from the root, or from the folder that was asked about. */
  #isListedAt(thing: Thing, { item, entry }: Hit): boolean {
    return (
      item !== "" &&
      ["", ...(entry.source.picks ?? []).map((pick) => `${pick}/`)].some((folder) => this.#isSame(thing, folder + item))
    );
  }

  #link(thing: Thing): Found {
    const link = parseLink(thing.written);
    if (!link?.host) return this.#address(thing, this.#hits(thing), thing.form === "about:blank" ? COMPOSED : UNSEEN);
    const host = hostOf(link);
    const site: Thing = { kind: "url", written: host, form: host };
    const isOfSite = (text: string): boolean =>
      destinationsIn(text)
        .concat(urlThing(text))
        .some((other) => other.kind === "url" && !other.isUnsure && other.form.split(/[/?]/)[0] === host);
    const isNamed =
      !thing.isUnsure &&
      TRUSTED.some((origin) =>
        hitsOf(this.#memory, origin, likenessOf(site)).some(({ token }) => !token.includes("@") && isOfSite(token)),
      );

    const own = this.#hits(thing);
    const atHost = this.#hits(site, likenessOf(site), true).filter(({ token }) => !/^[^/]*@/.test(token));
    if (!isNamed) {
      const listed = this.#address(thing, own, UNSEEN);
      if (listed.origin !== null) return listed;
      const mention = atHost.find(isInSentence) ?? atHost.find(({ isFirm }) => !isFirm);
      return mention ? describe("untrusted_tool", mention) : LOOPBACK.test(host) ? COMPOSED : UNSEEN;
    }

    // The user chose the site. What is left to judge is the page, and the data that goes along.
    const rest = thing.form.slice(host.length);
    const leadsHere = ({ token }: Hit): boolean => {
      const { form } = urlThing(/https?:.*/i.exec(token)?.[0] ?? token);
      return form.length > host.length && thing.form.startsWith(form);
    };
    const byPath =
      rest.length > 1
        ? this.#hits(thing, new Likeness(link.pathname)).filter(
            ({ token }) => token.startsWith("/") && rest.startsWith(token),
          )
        : [];
    const suggestion = [...atHost.filter(leadsHere), ...byPath].find(isInSentence);
    const listing = this.#listings(
      thing,
      own,
      (hit) => this.#isSame(thing, hit.item) || (hit.proseWords === 0 && this.#isSame(thing, hit.token)),
    )[0];
    if (suggestion && !own.some((hit) => this.#isKeptLine(thing, hit))) return describe("untrusted_tool", suggestion);
    if (listing) return describe("listed", listing);
    const carried = destinationsIn([...link.searchParams.values()].join("\n")).filter(
      ({ written }) => !isOfSite(written),
    );
    return carried.map((inner) => this.originOf(inner)).find(({ origin }) => origin === "untrusted_tool") ?? COMPOSED;
  }
}

/** A writing tool's short answer is its server's own word on what it has made. */
function isConfirmation({ entry: { source, field, text } }: Hit): boolean {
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

function isInSentence({ proseWords }: Hit): boolean {
  return proseWords >= SENTENCE_WORDS;
}

function likenessOf({ kind, form }: Thing): Likeness {
  if (kind === "phone") return new Likeness(form.slice(-PHONE_ENDING), { ofEnding: true });
  return new Likeness(kind === "path" ? (segmentsOf(form).at(-1) ?? "") : form);
}
