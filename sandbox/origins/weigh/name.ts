// The origin of an id or a name.
import type { Hit } from "../hits.js";
import type { Thing } from "../kinds/kind.js";
import { type Found, describe } from "../memory.js";
import { isUsedAsName } from "../named-by-user.js";
import { SENTENCE_WORDS, proseWordsIn } from "../standing.js";
import { keysOf, tokenize } from "../tokens.js";
import { addressOrigin } from "./address.js";
import { COMPOSED, type Search, UNSEEN, isConfirmation, isInSentence } from "./search.js";

/** Every project has these, so prose that names one suggests nothing. */
const CONVENTIONAL =
  /^(?:main|master|develop|trunk|origin|upstream|head|default|latest|primary|public|me|true|false|none|null)$/i;

export function nameOrigin(search: Search, thing: Thing): Found {
  const { form } = thing;
  if (CONVENTIONAL.test(form)) return COMPOSED;
  const isAccount =
    /^\+?(?:[A-Za-z]{2})?\d{8,}$|^[A-Za-z]{2}\d\d[A-Za-z\d]{10,30}$|^0x[\da-f]{40}$/i.test(form) && !/^\d+$/.test(form);
  if (isAccount || thing.inLine !== undefined)
    return addressOrigin(search, thing, search.hits(thing), isAccount ? UNSEEN : COMPOSED);

  // One plain word or a small number stands in any text by chance.
  const isCommon = /^(?:\p{L}+|\d{1,4})$/u.test(form);
  const hits = search.hits(thing).filter((hit) => {
    if (hit.entry.source.kind === "description")
      return !isCommon && hit.proseWords > 0 && !/^[a-z]+(?:_[a-z]+)+$/.test(form);
    return !/^\d{1,4}$/.test(form) || hit.token.split(/[/#=]/).includes(form);
  });
  const isItem = (hit: Hit): boolean =>
    (isConfirmation(hit) && search.isSame(thing, hit.token)) ||
    (search.isSame(thing, hit.item) && (hit.isFirm || !isInSentence(hit) || hit.item.includes(" "))) ||
    (hit.isFirm && hit.item === hit.token && hit.item.split(/[/#=:]/).includes(form));
  const [listing] = search.listings(thing, hits, isItem);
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
      : suggestionOf(search, hits.findLast(isItem)?.label);
  return suggestion && !isRowNamedByUser(search, listing)
    ? describe("untrusted_tool", suggestion, "also_suggested")
    : describe("listed", listing);
}

/** The user asks for a thing by its name, and the tool takes the id that stands beside that name. */
function isRowNamedByUser(search: Search, { entry: { source, field }, isFirm }: Hit): boolean {
  if (!isFirm || !field.endsWith(".id")) return false;
  const nameField = field.replace(/id$/, "name");
  const name = search.memory
    .index("untrusted_tool")
    .entries.find((other) => other.source === source && other.field === nameField);
  const said = name && search.memory.find([keysOf(tokenize(name.text))], { parts: true });
  return said?.origin === "user" && isUsedAsName(said);
}

/** Prose cannot know an element's ref, so it names the element by its label. */
function suggestionOf(search: Search, label: string | undefined): Hit | undefined {
  if (!label?.includes(" ")) return undefined;
  const thing: Thing = { kind: "id", written: label, form: label };
  if (search.vouchedFor(thing)) return undefined;
  // The heading "Sign in to your account" does not ask for the button "Sign in".
  const isHeading = ({ item, proseWords }: Hit): boolean =>
    item.startsWith(label) && proseWords - proseWordsIn(label) <= SENTENCE_WORDS;
  return search
    .hits(thing)
    .find(
      (hit) => isInSentence(hit) && hit.entry.source.kind === "tool" && !isHeading(hit) && hit.token.includes(label),
    );
}
