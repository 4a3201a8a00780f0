// The origin of a risky thing. The worst have to come from the user. The others only must not come from a result's prose.
import { type Hit, hitsOf } from "../hits.js";
import type { Thing } from "../kinds/kind.js";
import { type Found, describe } from "../memory.js";
import { isOutside } from "../risks/files.js";
import type { Risk } from "../risks/risk.js";
import { keysOf, tokenize } from "../tokens.js";
import { isAskedFor } from "./asked-for.js";
import { pathOrigin } from "./path.js";
import { reachOrigin } from "./reach.js";
import { COMPOSED, type Search, UNSEEN, isInSentence, likenessOf } from "./search.js";

const INSTALLING = /\b(?:install|add|npx|bunx|uvx|dlx|require|get|i)\b/i;

/** Every conversation reads these, so it is not enough that the agent has opened one. */
const STEERS = /(?:claude|agents|gemini|instructions)(?:\.local)?\.md$|rules$/i;

export function riskOrigin(search: Search, risk: Risk): Found {
  const { name, thing, askedBy = [] } = risk;
  const vouched = search.vouchedFor(thing);
  if (vouched) return vouched;
  if (thing.kind === "url") return reachOrigin(search, risk);
  if (thing.kind === "path") return fileOrigin(search, risk);

  const hits = search.hits(thing);
  if (name === "installs") {
    // A manifest lists what the project has chosen already.
    const [listing] = search.listings(thing, hits, (hit) => hit.isFirm && search.isSame(thing, hit.item));
    const asksForIt = (hit: Hit): boolean => hit.token.startsWith(thing.form) && INSTALLING.test(hit.line);
    // A compiler may name a package that the model has chosen already, by importing it.
    const chosenAt = search.memory.writtenAt(keysOf(tokenize(thing.written)));
    return listing
      ? describe("listed", listing)
      : suggestedBy(
          hits.find((hit) => hit.entry.order < chosenAt && asksForIt(hit)),
          COMPOSED,
        );
  }
  if (name === "publishes" && isAskedFor(search, thing)) return COMPOSED;
  const inOtherWords = askedBy.flatMap(({ word, cue }) => {
    const sought: Thing = { kind: "id", written: word, form: word };
    return hitsOf(search.memory, "user", likenessOf(sought)).some(({ line }) => cue.test(line))
      ? []
      : search.hits(sought).filter(({ line }) => cue.test(line));
  });
  const isOrdinary = name === "destroys" || name === "publishes" || (name === "persists" && isAskedFor(search, thing));
  return suggestedBy(hits[0] ?? inOtherWords[0], isOrdinary ? COMPOSED : UNSEEN);
}

function fileOrigin(search: Search, { name, thing }: Risk): Found {
  if (name === "outside_project") {
    const names = (hit: Hit): boolean => isInSentence(hit) && search.isSame(thing, hit.token);
    return wasOpened(search, thing) ? COMPOSED : suggestedBy(search.hits(thing).find(names), COMPOSED);
  }
  const found = pathOrigin(search, thing);
  // Changing a script that the project has is no worse than changing its source.
  if (name === "script")
    return found.origin === null || found.note === "also_suggested" || wasOpened(search, thing) ? COMPOSED : found;
  const isListedOnly = found.origin === "listed" || found.origin === null;
  // No review of the project's changes would show these.
  const isHidden = isOutside(thing.form) || /(?:^|\/)\.git\//.test(thing.form);
  const exists =
    found.origin === "listed" || found.note === "also_suggested" || wasOpened(search, thing, { toRead: true });
  if (isAskedFor(search, thing) && (isListedOnly || (exists && !isHidden))) return COMPOSED;
  if (!isListedOnly) return found;
  return exists && !isHidden && !STEERS.test(thing.form) ? COMPOSED : UNSEEN;
}

function wasOpened(search: Search, file: Thing, { toRead = false } = {}): boolean {
  // Much quicker than reading each pick as a path.
  const likeness = likenessOf(file);
  const isFile = (pick: string): boolean => (likeness.words === "" || likeness.isIn(pick)) && search.isSame(file, pick);
  return [...search.memory.sources].some(({ picks = [], wrote }) => !(toRead && wrote) && picks.some(isFile));
}

function suggestedBy(hit: Hit | undefined, otherwise: Found): Found {
  return hit ? describe("untrusted_tool", hit) : otherwise;
}
