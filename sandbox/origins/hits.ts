// Finds everything like a value in what a conversation has seen, and how it stands there.
import { Likeness, wordsOf } from "./likeness.js";
import type { Entry, Memory, SeenOrigin } from "./memory.js";
import { SENTENCE_WORDS, type Standing, layoutOf, standingAt } from "./standing.js";

const MAX_HITS_IN_TEXT = 50;
const MAX_HITS = 2000;

export interface Hit extends Standing {
  entry: Entry;
  start: number;
  end: number;
  /** It is written in a disguise, so its place in the text is not known. */
  isDisguised?: boolean;
}

/**
 * Oldest first. What a result only repeats of its own call's arguments was not seen there.
 * `isPart`: the likeness is of a host or a file's name, which the arguments may share with another value.
 */
export function hitsOf(memory: Memory, origin: SeenOrigin, likeness: Likeness, { isPart = false } = {}): Hit[] {
  const hits: Hit[] = [];
  for (const entry of memory.entries(origin)) {
    if (!likeness.isIn((entry.words ??= wordsOf(entry.text)))) continue;
    if (!isPart && entry.echoes !== undefined && likeness.isIn(wordsOf(entry.echoes))) continue;
    const sent = (entry.source.picks ?? []).map(wordsOf).filter((words) => likeness.isIn(words));
    const found = hitsIn(entry, likeness).filter(({ token }) => !sent.some((words) => isEcho(wordsOf(token), words)));
    // Past the limit only sentences are kept, so that a flood of rows cannot push a suggestion out.
    hits.push(...(hits.length < MAX_HITS ? found : found.filter(({ proseWords }) => proseWords > 0).slice(0, 1)));
  }
  return hits;
}

/** A server may lead it with a folder, a scheme or a prefix of its own. */
function isEcho(token: string, sent: string): boolean {
  return token.endsWith(sent.replace(/^ (?:https? )?(?:www )?/, " "));
}

function hitsIn(entry: Entry, likeness: Likeness): Hit[] {
  const { text } = entry;
  const layout = (entry.layout ??= layoutOf(text, entry.field));
  const spans = [...likeness.spansIn(text)];
  // The last ones count as much as the first: an instruction is often at the end of a text.
  const looked =
    spans.length > MAX_HITS_IN_TEXT
      ? [...spans.slice(0, MAX_HITS_IN_TEXT / 2), ...spans.slice(-MAX_HITS_IN_TEXT / 2)]
      : spans;
  const hits = looked.map(([start, end]): Hit => ({ entry, start, end, ...standingAt(layout, start, end) }));
  const standing = { item: "", token: "", line: "", isFirm: false, proseWords: SENTENCE_WORDS };
  const all = hits.length > 0 ? hits : [{ entry, start: 0, end: text.length, ...standing, isDisguised: true }];
  // Its fields were taken in one by one. The copy adds only what parsing dropped, such as a comment.
  return entry.isCopy
    ? all.map((hit) => ({
        ...hit,
        ...standing,
        token: hit.token,
        proseWords: hit.line.includes("# ") ? hit.proseWords : 0,
      }))
    : all;
}
