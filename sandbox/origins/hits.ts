// Finds everything like a value in what a conversation has seen, and how it stands there.
import { keepLatest } from "../util/keep-latest.js";
import { type Likeness, wordsOf } from "./likeness.js";
import type { Entry, Memory, SeenOrigin } from "./memory.js";
import { SENTENCE_WORDS, type Standing, layoutOf, standingAt } from "./standing.js";
import { cluesOf } from "./store/text-filter.js";
import { copyOf } from "./store/texts.js";

const MAX_HITS_IN_TEXT = 50;
const MAX_HITS = 2000;
const MAX_REMEMBERED = 32;
const UNPLACED = { item: "", token: "", line: "", isFirm: false };

export interface Hit extends Standing {
  entry: Entry;
  start: number;
  end: number;
  /** It is written in a disguise, so its place in the text is not known. */
  isDisguised?: boolean;
}

/** Memory only grows, so a value that is asked about again is looked for only in what has come since. */
const remembered = new WeakMap<object, Map<string, { hits: Hit[]; upTo: number }>>();

/**
 * Oldest first. What a result only repeats of its own call's arguments was not seen there.
 * `isPart`: the likeness is of a host or a file's name, which the arguments may share with another value.
 */
export function hitsOf(memory: Memory, origin: SeenOrigin, likeness: Likeness, { isPart = false } = {}): Hit[] {
  const index = memory.index(origin);
  if (index.entries.length === 0) return [];
  const searches = remembered.get(index) ?? remembered.set(index, new Map()).get(index)!;
  const name = `${isPart} ${likeness.ofEnding} ${likeness.words}`;
  const { hits, upTo } = searches.get(name) ?? { hits: [], upTo: 0 };
  for (const place of index.candidates(cluesOf(likeness.words, !likeness.ofEnding), upTo)) {
    const entry = index.entries[place]!;
    if (!isPart && entry.echoes !== undefined && likeness.isIn(entry.echoes)) continue;
    // Past the limit only one sentence of each text is kept, so that a flood of rows cannot push a suggestion out.
    const isFlooded = hits.length >= MAX_HITS;
    let sent: string[] | undefined;
    for (const hit of hitsIn(entry, likeness)) {
      sent ??= (entry.source.picks ?? []).filter((pick) => likeness.isIn(pick)).map(wordsOf);
      if ((isFlooded && hit.proseWords === 0) || sent.some((words) => isEcho(wordsOf(hit.token), words))) continue;
      hits.push(copied(hit));
      if (isFlooded) break;
    }
  }
  searches.delete(name);
  keepLatest(searches, name, { hits, upTo: index.entries.length }, MAX_REMEMBERED);
  return [...hits];
}

/** A server may lead it with a folder, a scheme or a prefix of its own. */
function isEcho(token: string, sent: string): boolean {
  return token.endsWith(sent.replace(/^ (?:https? )?(?:www )?/, " "));
}

function* hitsIn(entry: Entry, likeness: Likeness): Generator<Hit> {
  const { text } = entry;
  const spans = likeness.spansIn(text);
  if (spans.length === 0) {
    const proseWords = entry.isCopy ? 0 : SENTENCE_WORDS;
    if (likeness.isIn(text)) yield { entry, start: 0, end: text.length, ...UNPLACED, proseWords, isDisguised: true };
    return;
  }
  const layout = { text, ...(entry.layout ??= layoutOf(text, entry.field)) };
  // The last ones count as much as the first: an instruction is often at the end of a text.
  if (spans.length > MAX_HITS_IN_TEXT) spans.splice(MAX_HITS_IN_TEXT / 2, spans.length - MAX_HITS_IN_TEXT);
  for (const [start, end] of spans) {
    const hit = { entry, start, end, ...standingAt(layout, start, end) };
    // Its fields were taken in one by one. The copy adds only what parsing dropped, such as a comment.
    yield entry.isCopy
      ? { ...hit, ...UNPLACED, token: hit.token, proseWords: hit.line.includes("# ") ? hit.proseWords : 0 }
      : hit;
  }
}

function copied(hit: Hit): Hit {
  const { item, token, line, label } = hit;
  return { ...hit, item: copyOf(item), token: copyOf(token), line: copyOf(line), label: label && copyOf(label) };
}
