/** The words of a name in any style: `perPage`, `per_page` and `PER-PAGE` alike. */
export function wordsInName(name: string): string[] {
  return (
    name
      .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

export function setOf(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
