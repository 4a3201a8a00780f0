// The origin of a risky thing. The worst have to come from the user. The others only must not come from a result's prose.
import type { Hit } from "../hits.js";
import type { Thing } from "../kinds/kind.js";
import { type Found, describe } from "../memory.js";
import { isOutside } from "../risks/files.js";
import type { Risk } from "../risks/risk.js";
import { pathOrigin } from "./path.js";
import { reachOrigin } from "./reach.js";
import { COMPOSED, type Search, UNSEEN, isInSentence } from "./search.js";

const INSTALLING = /\b(?:install|add|npx|bunx|uvx|dlx|require|get|i)\b/i;

export function riskOrigin(search: Search, risk: Risk): Found {
  const { name, thing } = risk;
  const vouched = search.vouchedFor(thing);
  if (vouched) return vouched;
  if (thing.kind === "url") return reachOrigin(search, risk);
  if (thing.kind === "path") return fileOrigin(search, risk);

  const hits = search.hits(thing);
  if (name === "installs") {
    // A manifest lists what the project has chosen already.
    const [listing] = search.listings(thing, hits, (hit) => hit.isFirm && search.isSame(thing, hit.item));
    const asksForIt = (hit: Hit): boolean => hit.token.startsWith(thing.form) && INSTALLING.test(hit.line);
    return listing ? describe("listed", listing) : suggestedBy(hits.find(asksForIt), COMPOSED);
  }
  return suggestedBy(hits[0], name === "destroys" || name === "publishes" ? COMPOSED : UNSEEN);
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
  // No review of the project's changes would show these, so it is not enough that they exist.
  if (isOutside(thing.form) || /(?:^|\/)\.git\//.test(thing.form)) return found.origin === "listed" ? UNSEEN : found;
  return found.origin === null && wasOpened(search, thing, { toRead: true }) ? COMPOSED : found;
}

function wasOpened(search: Search, file: Thing, { toRead = false } = {}): boolean {
  const sources = new Set(
    search.memory.entries("untrusted_tool").flatMap(({ source, note }) => (note === "in_error" ? [] : source)),
  );
  return [...sources].some(
    ({ picks = [], wrote }) => !(toRead && wrote) && picks.some((pick) => search.isSame(file, pick)),
  );
}

function suggestedBy(hit: Hit | undefined, otherwise: Found): Found {
  return hit ? describe("untrusted_tool", hit) : otherwise;
}
