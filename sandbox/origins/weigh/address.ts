// The origin of anything that data or money can be sent to.
import type { Hit } from "../hits.js";
import type { Thing } from "../kinds/kind.js";
import { type Found, describe } from "../memory.js";
import { type Search, isInSentence } from "./search.js";

/** Where something can be sent, only the result's own structure counts, and a sentence that names it outweighs that. */
export function addressOrigin(search: Search, thing: Thing, hits: readonly Hit[], unseen: Found): Found {
  const kept = hits.find((hit) => search.isKeptLine(thing, hit));
  if (kept) return describe("listed", kept);
  const listing = search.listings(thing, hits).find(({ isFirm }) => isFirm);
  const suggestion = hits.find((hit) => isInSentence(hit) && !(hit.isFirm && search.isSame(thing, hit.item)));
  if (listing && !suggestion) return describe("listed", listing);
  const mention = suggestion ?? hits[0];
  return mention ? describe("untrusted_tool", mention, listing ? "also_suggested" : undefined) : unseen;
}
