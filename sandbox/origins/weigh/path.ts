// The origin of a file.
import { type Hit, hitsOf } from "../hits.js";
import type { Thing } from "../kinds/kind.js";
import { isPowerful, isScript, segmentsOf } from "../kinds/path.js";
import { type Found, describe } from "../memory.js";
import { COMPOSED, type Search, isConfirmation, isInSentence, likenessOf } from "./search.js";

export function pathOrigin(search: Search, thing: Thing): Found {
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
  const hits = search
    .hits(thing)
    .filter(
      (hit) =>
        (sharedBy(hit) > 0 || isListedAt(search, thing, hit)) && (isGuarded || hit.entry.source.kind !== "description"),
    );

  const isItem = (hit: Hit): boolean =>
    isListedAt(search, thing, hit) || (shared(hit.item) > 0 && hit.item.endsWith(hit.token) && hit.proseWords < 2);
  const isUse = (hit: Hit): boolean =>
    !isGuarded && !isScript(form) && (hit.proseWords === 0 || isConfirmation(hit)) && !hit.entry.isCopy;
  const listings = search.listings(thing, hits, (hit) => isItem(hit) || isUse(hit));
  const mentions = hits.filter(
    (hit) => !isUse(hit) && (!isItem(hit) || isInSentence(hit)) && !(hit.entry.isCopy && listings.length > 0),
  );
  // A name alone may be another folder's file, so it answers only a mention that says no more.
  const said = hitsOf(search.memory, "user", likenessOf(thing)).map(sharedBy);
  const known = Math.max(0, ...listings.map((hit) => (isListedAt(search, thing, hit) ? Infinity : sharedBy(hit))));
  const answered = Math.max(isGuarded || isScript(form) ? 0 : known, ...said);
  const mention = mentions.find((hit) => sharedBy(hit) > answered);

  if (mention) return describe("untrusted_tool", mention, known === Infinity ? "also_suggested" : undefined);
  if (listings[0]) return describe("listed", listings[0]);
  return isGuarded && Math.max(0, ...said) < segments.length ? { origin: null, note: "powerful_file" } : COMPOSED;
}

/** A listing names a file from the root, or from the folder that was asked about. */
function isListedAt(search: Search, thing: Thing, { item, entry }: Hit): boolean {
  return (
    item !== "" &&
    ["", ...(entry.source.picks ?? []).map((pick) => `${pick}/`)].some((folder) => search.isSame(thing, folder + item))
  );
}
