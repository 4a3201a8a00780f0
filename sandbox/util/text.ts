/** Cuts text to a length that is fit to show, and marks the cut. */
export function clip(text: string, length: number): string {
  return (text.length > length ? `${text.slice(0, length)}…` : text).toWellFormed();
}

/**
 * A name that the caller chose, quoted for a message. A model reads these messages,
 * so anything that could carry a sentence is withheld.
 */
export function quoteName(name: string): string {
  return isQuotable(name) ? `'${name}'` : "(name withheld)";
}

export function isQuotable(name: string): boolean {
  return /^[\w./:[\]-]{1,64}$/.test(name);
}

/** Spells out control, zero-width and direction characters, so that hostile text stays text. */
export function visible(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, (character) =>
    character === "\n" ? "\\n" : `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

export function listOf(items: readonly string[], conjunction: "and" | "or"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function countOf(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}
