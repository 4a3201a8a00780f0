// The identifiers that a text holds, for an argument with no kind: those in plain sight, and those in disguise.
import { undisguised } from "./disguises.js";
import { mayBeHost } from "./identifiers.js";
import type { Sighting } from "./origin.js";
import { SENTENCE_WORDS, proseWordsIn } from "./standing.js";
import { type Token, tokenize } from "./tokens.js";

const DIGIT_GROUPS = /\d{1,4}(?:[\s./_*\p{Pd}]{1,3}\d{1,4}){1,20}/gu;

export interface Held {
  written: string;
  keys: string[];
  /** Set if it may be no identifier at all. It then counts only where it was seen in untrusted text, and this holds. */
  ifUntrusted?: (sighting: Sighting) => boolean;
}

export function heldIn(text: string, tokens: readonly Token[]): Held[] {
  const held = new Map<string, Held>();
  const takeIdentifiers = (from: string, found: readonly Token[]): void => {
    for (const { key, kind, start, end } of found) {
      const written = from.slice(start, end);
      if (kind === "identifier") held.set(key, { written, keys: [key] });
      else if (key.includes(".") && mayBeHost(key)) held.set(key, { written, keys: [key], ifUntrusted: isInSentence });
    }
  };
  takeIdentifiers(text, tokens);

  // Decoding a link that is in plain sight would only make another spelling of it.
  let [rest, at] = ["", 0];
  for (const { start, end } of tokens.filter(({ kind }) => kind === "identifier"))
    [rest, at] = [`${rest}${text.slice(at, start)}\n\n\n\n`, end];
  rest += text.slice(at);
  const plain = undisguised(rest);
  if (plain !== rest) takeIdentifiers(plain, tokenize(plain));

  for (const [written] of undisguised(text).matchAll(DIGIT_GROUPS)) {
    const keys = numbersAmong(written.split(/\D+/));
    if (keys.length > 0 && !held.has(written)) held.set(written, { written, keys, ifUntrusted: () => true });
  }
  return [...held.values()];
}

/** Each run of neighbouring groups that is as long as a phone or an account number. */
function numbersAmong(groups: readonly string[]): string[] {
  const runs = groups.flatMap((_, from) =>
    groups.slice(from + 1).map((__, more) => groups.slice(from, from + more + 2).join("")),
  );
  return runs
    .filter((digits) => digits.length >= 9 && digits.length <= 16)
    .flatMap((digits) => [digits, digits.replace(/^00/, "+")]);
}

function isInSentence({ seen }: Sighting): boolean {
  const line = seen && `${seen.before.replace(/^.*\n/s, "")}${seen.match}${seen.after.replace(/\n.*/s, "")}`;
  return line !== undefined && !/^[(`]/.test(seen?.after ?? "") && proseWordsIn(line) >= SENTENCE_WORDS;
}
