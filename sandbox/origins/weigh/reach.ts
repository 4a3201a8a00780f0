// The origin of a link that an agent reaches. The more that could go along or come back, the more it has to show.
import type { Hit } from "../hits.js";
import { hostOf, parseLink } from "../kinds/destinations.js";
import { type Found, describe } from "../memory.js";
import { FETCHING_PROGRAM } from "../risks/code.js";
import { isReferenceHost, looksLikeManual, seemsToCarryData } from "../risks/links.js";
import type { Risk } from "../risks/risk.js";
import { hitsAtHost, isOfSite, leadsTo, namingOf } from "./link.js";
import { COMPOSED, type Search, UNSEEN, isInSentence } from "./search.js";

const USUAL_LABEL = /^(?:api|app|blog|developers?|docs|help|support|wiki)$/;

export function reachOrigin(search: Search, { name, thing, isWritten }: Risk): Found {
  const link = parseLink(thing.written);
  const from = (hit: Hit | undefined, otherwise: Found): Found => (hit ? describe("untrusted_tool", hit) : otherwise);
  const own = search.hits(thing);
  if (!link || (thing.isUnsure && !isWritten)) return from(own[0], UNSEEN);

  const host = hostOf(link);
  // Everybody has pages on a site like GitHub, so to name the site suggests none of them.
  const isAboutIt = (hit: Hit): boolean => name !== "downloads" || !isReferenceHost(host) || leadsTo(thing, hit);
  const atHost = [...hitsAtHost(search, host), ...hitsAbove(search, host)].filter(isAboutIt);
  const suggestions = atHost.filter(isSuggestion);
  const ofPage = suggestions.find((hit) => leadsTo(thing, hit));
  if (name === "runs_download") return from(ofPage ?? own[0] ?? suggestions[0], UNSEEN);
  if (isWritten) {
    const isKept = own.some((hit) => search.isKeptLine(thing, hit));
    const asksForIt = ofPage && (isInSentence(ofPage) || FETCHING_PROGRAM.test(thing.inLine ?? ""));
    return asksForIt && !isKept ? from(ofPage, COMPOSED) : COMPOSED;
  }

  const exact = own.filter(({ token }) => search.isSame(thing, token));
  const carries = seemsToCarryData(link);
  const onlyReads = name === "fetches" || name === "downloads";
  const addsNothing = name === "fetches" && exact.length > 0;
  const named = namingOf(search, host);
  if (named) return addsNothing && link.search === "" ? named : from(ofPage, named);
  if (name === "uploads") return from(ofPage ?? suggestions[0] ?? atHost[0], UNSEEN);

  const [listing] = search.listings(thing, exact, (hit) => isField(hit) || (hit.isFirm && hit.item === hit.token));
  if (onlyReads && listing && !(ofPage && (carries || link.search !== ""))) return describe("listed", listing);
  if (!onlyReads || carries || link.search !== "") {
    const mention = ofPage ?? suggestions[0] ?? atHost.find(({ isFirm }) => !isFirm);
    const isOrdinary = onlyReads ? !carries : atHost.length > 0;
    return from(mention ?? (carries && !listing ? atHost[0] : undefined), isOrdinary ? COMPOSED : UNSEEN);
  }
  if (addsNothing && looksLikeManual(link)) return COMPOSED;
  // A site that has been read already learns nothing from one more page, unless that page's name is made to order.
  const wasVisited = atHost.some(({ entry }) => entry.source.picks?.some((pick) => isOfSite(pick, host)));
  return wasVisited && (addsNothing || !ofPage) ? COMPOSED : from(ofPage ?? suggestions[0], COMPOSED);
}

/** Data can stand in a name below the host that was suggested. */
function hitsAbove(search: Search, host: string): Hit[] {
  const [label = "", ...rest] = host.split(".");
  if (rest.length < 2 || USUAL_LABEL.test(label)) return [];
  const isOtherHost = ({ entry, start }: Hit): boolean =>
    /[a-z\d]\.$/.test(entry.text.slice(Math.max(0, start - 2), start));
  return hitsAtHost(search, rest.join(".")).filter((hit) => !isOtherHost(hit));
}

/** In a sentence, or in a command that a text gives to be run. */
function isSuggestion(hit: Hit): boolean {
  return !isField(hit) && (isInSentence(hit) || FETCHING_PROGRAM.test(hit.line));
}

/** The whole value of a JSON member, as in a search's results. */
function isField({ entry: { text }, start }: Hit): boolean {
  return /"(?:url|uri|link|href)": ?"(?:https?:\/\/)?(?:www\.)?$/.test(text.slice(Math.max(0, start - 30), start));
}
