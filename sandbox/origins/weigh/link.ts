// The origin of a link.
import { type Hit, hitsOf } from "../hits.js";
import { destinationsIn, hostOf, parseLink, urlThing } from "../kinds/destinations.js";
import type { Thing } from "../kinds/kind.js";
import { Likeness } from "../likeness.js";
import { type Found, describe } from "../memory.js";
import { addressOrigin } from "./address.js";
import { COMPOSED, type Search, TRUSTED, UNSEEN, isInSentence, likenessOf } from "./search.js";

const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/;

/** `originOf` weighs what the link carries in its query. */
export function linkOrigin(search: Search, thing: Thing, originOf: (carried: Thing) => Found): Found {
  const link = parseLink(thing.written);
  if (!link?.host)
    return addressOrigin(search, thing, search.hits(thing), thing.form === "about:blank" ? COMPOSED : UNSEEN);
  const host = hostOf(link);
  const own = search.hits(thing);
  const atHost = hitsAtHost(search, host);
  if (thing.isUnsure || !namingOf(search, host)) {
    const listed = addressOrigin(search, thing, own, UNSEEN);
    if (listed.origin !== null) return listed;
    const mention = atHost.find(isInSentence) ?? atHost.find(({ isFirm }) => !isFirm);
    return mention ? describe("untrusted_tool", mention) : LOOPBACK.test(host) ? COMPOSED : UNSEEN;
  }

  // The user chose the site. What is left to judge is the page, and the data that goes along.
  const rest = thing.form.slice(host.length);
  const byPath =
    rest.length > 1
      ? search
          .hits(thing, new Likeness(link.pathname))
          .filter(({ token }) => token.startsWith("/") && rest.startsWith(token))
      : [];
  const suggestion = [...atHost.filter((hit) => leadsTo(thing, hit)), ...byPath].find(isInSentence);
  const listing = search.listings(
    thing,
    own,
    (hit) => search.isSame(thing, hit.item) || (hit.proseWords === 0 && search.isSame(thing, hit.token)),
  )[0];
  if (suggestion && !own.some((hit) => search.isKeptLine(thing, hit))) return describe("untrusted_tool", suggestion);
  if (listing) return describe("listed", listing);
  const carried = destinationsIn([...link.searchParams.values()].join("\n")).filter(
    ({ written }) => !isOfSite(written, host),
  );
  return carried.map(originOf).find(({ origin }) => origin === "untrusted_tool") ?? COMPOSED;
}

/** Where the user, or a trusted field, names the site. */
export function namingOf(search: Search, host: string): Found | undefined {
  for (const origin of TRUSTED) {
    const hit = hitsOf(search.memory, origin, new Likeness(host)).find(
      ({ token }) => !token.includes("@") && isOfSite(token, host),
    );
    if (hit) return describe(origin, hit);
  }
  return undefined;
}

export function hitsAtHost(search: Search, host: string): Hit[] {
  const site: Thing = { kind: "url", written: host, form: host };
  return search.hits(site, likenessOf(site), true).filter(({ token }) => !/^[^/]*@/.test(token));
}

/** Whether the text names a page of the site, and the link starts with that. */
export function leadsTo(link: Thing, { token }: Hit): boolean {
  const { form } = urlThing(/https?:.*/i.exec(token)?.[0] ?? token);
  return /[/?]/.test(form) && link.form.startsWith(form);
}

export function isOfSite(text: string, host: string): boolean {
  return destinationsIn(text)
    .concat(urlThing(text))
    .some((other) => other.kind === "url" && !other.isUnsure && other.form.split(/[/?]/)[0] === host);
}
