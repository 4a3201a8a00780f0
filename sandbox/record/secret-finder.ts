// Finds where secrets stand in a text, whole or cut short.

/** Shorter values turn up in ordinary text. */
export const SHORTEST_SECRET = 6;

/** The mark of a cut, with what is left of a surrogate pair that it split. A shortened MAC ends in three dots. */
const CUT = /\ufffd?…\ufffd?|\.{3}$/g;

export interface Secret {
  name: string;
  value: string;
}

/** Where a secret, or a piece of one, stands. The end is exclusive. */
export interface Span {
  name: string;
  start: number;
  end: number;
}

export class SecretFinder {
  /** Each way that a secret may be written, with its name. */
  readonly #spellings = new Map<string, string>();

  constructor(secrets: readonly Secret[]) {
    for (const { name, value } of secrets)
      for (const spelling of spellingsOf(value))
        if (spelling.length >= SHORTEST_SECRET && !this.#spellings.has(spelling)) this.#spellings.set(spelling, name);
  }

  get isEmpty(): boolean {
    return this.#spellings.size === 0;
  }

  get spellings(): Secret[] {
    return Array.from(this.#spellings, ([value, name]) => ({ name, value }));
  }

  spellingsOf(name: string): string[] {
    return this.spellings.flatMap((spelling) => (spelling.name === name ? spelling.value : []));
  }

  /** In the order of the text. Spans may overlap, but none lies inside another. */
  spansIn(text: string): Span[] {
    if (text.length < SHORTEST_SECRET) return [];
    const spans: Span[] = [];
    for (const [spelling, name] of this.#spellings)
      for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + spelling.length))
        spans.push({ name, start, end: start + spelling.length });

    let from = 0;
    for (const { index, 0: mark } of text.matchAll(CUT)) {
      spans.push(...this.#cutPieces(text.slice(from, index), from, true));
      from = index + mark.length;
    }
    if (from > 0) spans.push(...this.#cutPieces(text.slice(from), from, false));

    let reached = 0;
    return spans
      .toSorted((a, b) => a.start - b.start || b.end - a.end)
      .filter(({ end }) => end > reached && (reached = end));
  }

  /** A stretch of text that follows a cut may start inside a secret, and one that leads up to a cut may end inside one. */
  #cutPieces(stretch: string, offset: number, endsInCut: boolean): Span[] {
    if (stretch.length < SHORTEST_SECRET) return [];
    const followsCut = offset > 0;
    const end = offset + stretch.length;
    const pieces: Span[] = [];
    for (const [spelling, name] of this.#spellings) {
      if (followsCut && endsInCut && spelling.includes(stretch)) return [{ name, start: offset, end }];
      const tail = followsCut ? overlap(spelling, stretch) : 0;
      const head = endsInCut ? overlap(stretch, spelling) : 0;
      if (tail > 0) pieces.push({ name, start: offset, end: offset + tail });
      if (head > 0) pieces.push({ name, start: end - head, end });
    }
    return pieces;
  }
}

/** The length of the longest end of `first` that `second` starts with, or 0 if that is too short to tell anything. */
function overlap(first: string, second: string): number {
  const opening = second.slice(0, SHORTEST_SECRET);
  for (let at = first.indexOf(opening, first.length - second.length); at >= 0; at = first.indexOf(opening, at + 1))
    if (second.startsWith(first.slice(at))) return first.length - at;
  return 0;
}

function spellingsOf(value: string): string[] {
  // Sent as a number, it loses its plus sign, its outer zeros, and its digits past the seventeenth.
  const asNumber = /^[+-]?\d+(?:\.\d+)?$/.test(value) ? [String(Number(value))] : [];
  const asText = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())];
  return [...asText, ...value.split(/\r?\n/), ...asNumber];
}
