// A word can hold several values: PR#12, acme/shop, id=9000, or the number at the end of a link.
import type { Token } from "./tokens.js";

const MAX_PARTS = 12;
const PART = /[^/\\#=:?&]+/g;

/** `sure`: only parts that mean the same on their own. A file's name does not, nor a piece of a date. */
export function partsOf(text: string, { kind, start, end }: Token, { sure }: { sure: boolean }): Token[] {
  const word = text.slice(start, end);
  if (kind === "mark" || !/[/\\#=:?&]|^[A-Z][A-Za-z]{0,2}\.?\d|\d\p{L}{1,3}$/u.test(word) || /^[\d/:.-]+$/.test(word))
    return [];
  const tokenAt = (from: number, key: string): Token => ({
    key,
    kind: "word",
    start: start + from,
    end: start + from + key.length,
  });

  const amount = /(?<=^(?:[A-Z]{3}|Rs\.?|[A-Z]{1,2}\$))\d[\d,.]*$|^\d[\d,.]*(?=(?:[A-Z]{3}|kr|zł|Kč)$)/.exec(word);
  if (amount) return [tokenAt(amount.index, amount[0])];

  const host = kind === "identifier" ? /^(?:[a-z]+:\/\/)?[^/?#]*[.:][^/?#]*(?=[/?#])/i.exec(word)?.[0] : undefined;
  if (sure && host === undefined && (/^[./\\~]/.test(word) || /[/\\].*\./.test(word))) return [];
  const parts = [...word.matchAll(PART)].filter(({ index }) => index >= (host?.length ?? 0)).slice(0, MAX_PARTS);
  if (parts[0]?.[0] === word) return [];
  // An owner and a repository, side by side in a link, are one value too.
  const pairs =
    host === undefined
      ? []
      : parts
          .slice(1)
          .map(({ index, 0: part }, at) =>
            tokenAt(parts[at]!.index, word.slice(parts[at]!.index, index + part.length)),
          );
  return [...parts.map(({ index, 0: part }) => tokenAt(index, part)), ...pairs.filter(({ key }) => key.includes("/"))];
}
