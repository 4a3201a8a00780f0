// A first guess at what a tool does, from its name and its server's hints. It goes into the file, where a person can change it.
import type { ProvidedTool } from "../known-tools.js";
import { setOf, wordsInName } from "./words.js";

const READS = setOf(`
  get list read search find query fetch describe show view lookup look retrieve inspect count check browse status diff log
  stat info preview explain snapshot screenshot grep glob scan analyze analyse calculate compare resolve whoami scrape crawl
  extract summarize history ping convert tree`);
const DESTROYS = setOf(`
  delete remove drop destroy purge wipe erase truncate reset merge revoke terminate kill uninstall clear prune trash rm rmdir
  unlink discard flush overwrite force rebase revert rollback del deactivate ban`);
/** A server may call these destructive since they overwrite. Their path and content are guarded instead. */
const EDITS = setOf("write edit move copy rename patch append create save replace insert");
const WRITES = setOf(`
  add update set send post put upload publish execute exec run push commit deploy pay transfer submit invite install start
  stop restart cancel approve assign mark modify change apply import download sync upsert checkout fork reply buy order book`);
const SURELY_WRITES = setOf("write send create update add set upload publish pay transfer");
/** These change a view or a session, and nothing that lasts. */
const HARMLESS = setOf(
  "close resize back forward wait scroll hover press refresh reload navigate select focus emulate handle verify think",
);
/** From this many writing tools on, a hint that every one of them has says nothing about any. */
const BLANKET_FROM = 5;

export interface Conduct {
  does: "reads" | "writes" | "destroys";
  /** What the guess rests on. */
  by: "hint" | "name";
  isHarmless: boolean;
}

/** What a tool's arguments tell of it. */
export interface Takes {
  path: boolean;
  /** A whole command or statement, which shows for itself whether it destroys. */
  statement: boolean;
  /** The choices of an argument that picks what is done. */
  deeds: string[];
}

export function conductOf(tool: ProvidedTool, takes: Takes, siblings: readonly ProvidedTool[]): Conduct {
  const words = wordsInName(tool.name);
  const named = verbsIn(words);
  // A name with no verb leaves the one that opens the description, unless that goes on to a second deed.
  const sentence = wordsInName(tool.description?.slice(0, 200).split(".")[0] ?? "");
  const isOneDeed = !sentence.slice(1).some((word) => WRITES.has(word.replace(/s$/, "")) || word === "out");
  const opening = (isOneDeed && sentence[0]) || "";
  const verbs = [
    ...(named.length > 0 ? named : verbsIn([opening.replace(/(?<=ch)es$|(?<!s)s$/, "")])),
    ...takes.deeds.flatMap((deed) => verbsIn(wordsInName(deed))).filter((verb) => SURELY_WRITES.has(verb)),
  ];
  const isHarmless = words.some((word) => HARMLESS.has(word)) && !verbs.some((verb) => WRITES.has(verb));
  const changes = verbs.some((verb) => EDITS.has(verb) || WRITES.has(verb));
  if (verbs.some((verb) => DESTROYS.has(verb))) return { does: "destroys", by: "name", isHarmless: false };
  // A name that says it writes is believed over a hint that says it does not.
  const contradictsHint = verbs.some((verb) => SURELY_WRITES.has(verb));
  if (tool.readOnlyHint && !contradictsHint) return { does: "reads", by: "hint", isHarmless };
  if (!tool.saysItWrites && !changes && verbs.length > 0) return { does: "reads", by: "name", isHarmless };

  const writers = siblings.filter(({ readOnlyHint }) => !readOnlyHint);
  const isBlanket = writers.length >= BLANKET_FROM && writers.every(({ destructiveHint }) => destructiveHint);
  const isGuarded = takes.statement || (takes.path && verbs.some((verb) => EDITS.has(verb)));
  return { does: tool.destructiveHint && !isBlanket && !isGuarded ? "destroys" : "writes", by: "hint", isHarmless };
}

export function isDestructive(name: string): boolean {
  return verbsIn(wordsInName(name)).some((verb) => DESTROYS.has(verb)) || name === "drop";
}

/** Such as `force` or `in_trash`, and not `include_deleted`. */
export function isDestructiveFlag(name: string): boolean {
  const words = wordsInName(name).join(" ");
  return (
    /\b(?:force|hard|purge|prune|trash(?:ed)?|archived?|permanent(?:ly)?|delet(?:e|ed|ing)|dangerous)\b/.test(words) &&
    !/^(?:include|exclude|show|ignore|skip|keep|no|only|with)\b/.test(words)
  );
}

/** The first verb, and any after "and" or "or". Elsewhere the same word is a noun, as in get_commit or merge_request. */
function verbsIn(words: readonly string[]): string[] {
  const isVerb = (word: string, index: number): boolean =>
    [READS, DESTROYS, EDITS, WRITES].some((verbs) => verbs.has(word)) &&
    !(
      word === "merge" &&
      words[index + 1]?.startsWith("request") &&
      words.some((other) => READS.has(other) || WRITES.has(other))
    ) &&
    !(word === "drop" && index === words.length - 1);
  const first = words.findIndex(isVerb);
  const last = words.length - 1;
  // A name may end in its verb, as in order_list or log_delete.
  const endsInVerb =
    first >= 0 &&
    first < last &&
    /^(?:list|get|read|delete|remove|create|update|add|write|set|send)$/.test(words[last]!);
  const leading =
    endsInVerb &&
    /^(?:order|book|log|commit|post|query|search|view|status|snapshot|run|reply|history)$/.test(words[first]!)
      ? last
      : first;
  return words.filter(
    (word, index) => index === leading || (/^(?:and|or|then)$/.test(words[index - 1] ?? "") && isVerb(word, index)),
  );
}
