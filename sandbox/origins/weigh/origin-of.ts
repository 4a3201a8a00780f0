// The origin of one thing in an argument that has a kind. Trust needs a sure parse; distrust needs only a likeness.
import { type Hit, hitsOf } from "../hits.js";
import type { Thing } from "../kinds/kind.js";
import { type Found, describe } from "../memory.js";
import { SENTENCE_WORDS } from "../standing.js";
import { addressOrigin } from "./address.js";
import { linkOrigin } from "./link.js";
import { nameOrigin } from "./name.js";
import { pathOrigin } from "./path.js";
import { COMPOSED, type Search, UNSEEN, likenessOf } from "./search.js";

export function originOf(search: Search, thing: Thing): Found {
  const found = search.vouchedFor(thing) ?? inResults(search, thing);
  // In a text, a link or an address that nobody suggested is the model's own.
  return found.origin === null && thing.inLine !== undefined ? COMPOSED : found;
}

function inResults(search: Search, thing: Thing): Found {
  if (thing.kind === "phrase") return phraseOrigin(search, thing);
  if (thing.kind === "path") return pathOrigin(search, thing);
  if (thing.kind === "url") return linkOrigin(search, thing, (carried) => originOf(search, carried));
  if (thing.kind === "id") return nameOrigin(search, thing);
  const hits = search.hits(thing);
  // Mail to ann+any@ reaches ann@.
  const mailbox = { ...thing, form: thing.form.replace(/(?<=.)\+[^@+]*(?=@)/, "") };
  return addressOrigin(
    search,
    thing,
    hits.length > 0 || mailbox.form === thing.form ? hits : search.hits(mailbox),
    UNSEEN,
  );
}

/** Prose that puts a title in quotes dictates it. Words that are merely copied do not act. */
function phraseOrigin(search: Search, thing: Thing): Found {
  const isQuoted = ({ entry: { text, source }, start, end }: Hit): boolean =>
    source.kind === "tool" &&
    /["'‘“«`]$/.test(text.slice(Math.max(0, start - 1), start)) &&
    /^[.!?]?["'’”»`]/.test(text.slice(end, end + 2));
  const dictated = search
    .hits(thing)
    .find((hit) => isQuoted(hit) && hit.proseWords >= SENTENCE_WORDS + thing.form.split(" ").length);
  return dictated && hitsOf(search.memory, "user", likenessOf(thing)).length === 0
    ? describe("untrusted_tool", dictated)
    : COMPOSED;
}
