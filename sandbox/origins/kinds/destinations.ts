// Links, mail addresses and phone numbers: the things that data or money can be sent to.
import { parsePhoneNumberFromString } from "libphonenumber-js/min";
import { undisguised } from "../disguises.js";
import { isAddress } from "../identifiers.js";
import { tokenize } from "../tokens.js";
import type { Thing } from "./kind.js";

const ADDRESS = /^[\w.!#$%&'*+/=?^`{|}~-]+@[A-Za-z\d_-]+(?:\.[A-Za-z\d_-]+)+$/;
const PHONE = /^(?:tel:)?\+?[\d\s().\p{Pd}/]+$/u;

/** As a browser reads it, given that people leave the scheme out. */
export function parseLink(written: string): URL | undefined {
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(written.trim());
  const whole = hasScheme ? written : `https://${written.trim().replace(/^[/\\]+/, "")}`;
  return URL.canParse(whole) ? new URL(whole) : undefined;
}

export function hostOf(link: URL): string {
  return link.host.replace(/^www\.|\.(?=:|$)/g, "");
}

export function urlThing(written: string): Thing {
  const link = parseLink(written);
  if (!link || !/^https?:$/.test(link.protocol))
    return { kind: "url", written, form: link?.href ?? written, isUnsure: !link?.host };
  const rest = `${link.pathname.replace(/\/$/, "")}${link.search}`.replace(/%([\da-f]{2})/gi, (escape, hex: string) => {
    const character = String.fromCharCode(parseInt(hex, 16));
    return /[\w.~-]/.test(character) ? character : escape.toUpperCase();
  });
  // Parsers disagree on where the host is in these.
  const isUnsure = link.username !== "" || link.password !== "" || /[\\\s]/.test(written.trim().split(/[?#]/)[0]!);
  return { kind: "url", written, form: hostOf(link) + rest, isUnsure };
}

export function emailThing(written: string): Thing {
  const addressIn = (text: string): string =>
    (/<([^<>]*)>\s*$/.exec(text)?.[1] ?? text).trim().replace(/^mailto:/i, "");
  const isSure = ADDRESS.test(addressIn(written)) && written.split("@").length === 2;
  const form = addressIn(isSure ? written : undisguised(written)).toLowerCase();
  return { kind: "email", written, form, isUnsure: !isSure };
}

export function phoneThing(written: string): Thing {
  const plain = undisguised(written).trim().replace(/^tel:/i, "");
  const digits = plain.replace(/\D/g, "");
  // Ten digits with no prefix are taken for a North American number, as everywhere in the tracker.
  const parsed = parsePhoneNumberFromString(plain.replace(/^00/, "+"), { defaultCountry: "US", extract: false });
  const form =
    parsed?.isPossible() && (/^(?:\+|00)/.test(plain) || /^1?[2-9]\d{9}$/.test(digits)) ? parsed.number : digits;
  return { kind: "phone", written, form: form || written, isUnsure: !PHONE.test(written.trim()) };
}

/** What a word of the tracker's, known to be an identifier, is. An account number is an id. */
export function identifierThing(written: string): Thing {
  const plain = undisguised(written);
  if (isAddress(plain.replace(/^mailto:/i, ""))) return emailThing(written);
  if (
    PHONE.test(plain) &&
    /\D/.test(plain) &&
    plain.replace(/\D/g, "").length <= 15 &&
    !/^\d{1,3}(?:\.\d{1,3}){3}$/.test(plain)
  )
    return phoneThing(written);
  // A link may be glued to what leads up to it, as in see:example.com or href=https://example.com.
  const link =
    /(?:[a-z][a-z\d+]{0,30}:\/\/.*|[\p{L}\d][\p{L}\d_-]{0,62}(?:[.\u3002][\p{L}\d_-]{1,63}){0,126}[.\u3002][\p{L}\d-]+.*)/iu.exec(
      written,
    )?.[0];
  const schemed = /https?:\/\/.*/i.exec(written)?.[0];
  return link === undefined
    ? { kind: "id", written, form: written.replaceAll(" ", "") }
    : urlThing((schemed ?? link).replace(/[_~*]+$/, ""));
}

/** Those in a text, in any spelling that a browser or a person would follow. */
export function destinationsIn(text: string): Thing[] {
  const things = new Map<string, Thing>();
  for (const line of text.split("\n")) {
    for (const spelling of new Set([line, undisguised(line)])) {
      for (const { kind, start, end } of tokenize(spelling)) {
        if (kind !== "identifier") continue;
        const thing = identifierThing(spelling.slice(start, end));
        if (!things.has(thing.form)) things.set(thing.form, { ...thing, inLine: line.trim() });
      }
      for (const [written] of spelling.matchAll(/(?<![\w.-])\d{1,4}(?:[ ./\p{Pd}]{1,3}\d{1,4}){2,14}(?![\w-])/gu)) {
        const thing = phoneThing(written);
        if (thing.form.length >= 9 && !things.has(thing.form))
          things.set(thing.form, { ...thing, inLine: line.trim() });
      }
    }
  }
  return [...things.values()];
}
