// A stranger can call himself "the", which stands in any message. A name counts only where the user used it as one.
import type { Sighting } from "./origin.js";

const FUNCTION_WORD =
  /^(?:a|an|the|this|that|these|those|my|our|your|his|her|their|it|its|i|me|we|you|he|she|they|them|all|any|some|and|or|but|to|of|in|on|at|for|with|please|what|who|is|are)$/i;
const LEADS_TO_NAME = /(?:\b(?:from|by|with|ask|to|what|whatever|tell)\s+|["'‘“`@#])$/i;
const FOLLOWS_NAME =
  /^(?:['’]s\b|\s+(?:sent|sends|said|says|wrote|writes|asked|asks|told|emailed|texted|posted|shared|has|wants|needs|channel)\b)/i;

export function isUsedAsName({ seen }: Pick<Sighting, "seen">): boolean {
  if (seen?.kind !== "user") return true;
  const { before, match, after } = seen;
  if (FUNCTION_WORD.test(match) || /^\d{1,4}$/.test(match)) return false;
  if (!/^[\p{Script=Latin} ]+$/u.test(match)) return true;
  const startsSentence = /(?:^|[.!?:\n])\s*$/.test(before);
  const isCapitalized = match.split(" ").every((word) => /^\p{Lu}/u.test(word));
  return (
    (isCapitalized && (!startsSentence || match.includes(" "))) ||
    LEADS_TO_NAME.test(before) ||
    FOLLOWS_NAME.test(after)
  );
}
