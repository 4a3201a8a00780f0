// Finds, adds and removes Gatehouse's own entries in the text of a file of hooks.
import type { Node } from "jsonc-parser";
import type { Json } from "../../util/json.js";
import type { Agent } from "../names.js";
import { COMMAND_KEYS, type Entry, FORMATS, eventsOf } from "./formats.js";
import {
  type Path,
  append,
  childOf,
  hasComment,
  isBare,
  lineEndOf,
  nodeAt,
  remove,
  replace,
  textOf,
} from "./json-edit.js";
import { type WrittenCommand, readCommand } from "./read-command.js";

/** What a file had before it was connected, which its text no longer tells. */
export interface Before {
  /** The places that were there, each with its text if it was bare. */
  places: Record<string, string>;
  /** The whole text, if it held no value. */
  blank?: string;
}

interface OwnEntry extends WrittenCommand {
  path: Path;
}

export function ownEntries(text: string, agent: Agent, events = eventsOf(agent)): OwnEntry[] {
  const hooks = nodeAt(text, ["hooks"]);
  const itemsOf = (list: Node | undefined, path: Path) =>
    (list?.children ?? []).map((node, index) => ({ node, path: [...path, index] }));
  return events
    .flatMap((event) => itemsOf(childOf(hooks, event), ["hooks", event]))
    .flatMap((item) => (FORMATS[agent].isNested ? itemsOf(childOf(item.node, "hooks"), [...item.path, "hooks"]) : item))
    .flatMap(({ node, path }) => {
      const command = COMMAND_KEYS.map((key) => readCommand(String(childOf(node, key)?.value), agent)).find(Boolean);
      return command ? { ...command, path } : [];
    });
}

export function describeBefore(text: string, agent: Agent): Before {
  const places = [...containersOf(agent), ["version"]].flatMap((path) => {
    const node = nodeAt(text, path);
    return node ? [[keyOf(path), isBare(text, node) ? textOf(text, node) : ""] as const] : [];
  });
  return { places: Object.fromEntries(places), ...(places.length === 0 && { blank: text }) };
}

export function withEntries(given: string, agent: Agent, entryFor: (event: string) => Entry): string {
  const { isNested, version } = FORMATS[agent];
  let text = nodeAt(given, []) ? given : withRoot(given);
  if (version !== undefined && !nodeAt(text, ["version"])) text = put(text, [], "version", version);
  if (!nodeAt(text, ["hooks"])) text = put(text, [], "hooks", {});

  for (const event of eventsOf(agent)) {
    const entry = entryFor(event);
    const item = isNested ? { hooks: [entry] } : entry;
    const [first, ...repeats] = ownEntries(text, agent, [event]);
    const list = nodeAt(text, ["hooks", event]);
    if (first) text = updated(repeats.reduceRight(withoutEntry, text), first.path, entry);
    // At the end, since Codex remembers which hooks are trusted by their places.
    else text = list ? append(text, list, item) : put(text, ["hooks"], event, [item]);
  }
  return text;
}

/** With no `before`, whatever is left bare is taken to have come with the entries. */
export function withoutEntries(given: string, agent: Agent, before?: Before): string {
  const entries = ownEntries(given, agent);
  let text = entries.reduceRight(withoutEntry, given);

  for (const path of containersOf(agent)) {
    if (path.length === 0 && FORMATS[agent].version !== undefined) text = withoutVersion(text, before);
    const node = nodeAt(text, path);
    const heldEntry = entries.some((entry) => path.every((step, index) => entry.path[index] === step));
    if (!node || !heldEntry || !isBare(text, node)) continue;
    const was = before?.places[keyOf(path)];
    if (was === undefined && path.length > 0) text = remove(text, node);
    else text = replace(text, node, was || (node.type === "array" ? "[]" : "{}"));
  }
  return before?.blank !== undefined && text === withRoot(before.blank) ? before.blank : text;
}

/** Hooks that the user has added since may count on it. */
function withoutVersion(text: string, before?: Before): string {
  const version = nodeAt(text, ["version"]);
  const hasNewHooks = nodeAt(text, ["hooks"]) !== undefined && before?.places["/hooks"] === undefined;
  return version && before?.places["/version"] === undefined && !hasNewHooks ? remove(text, version) : text;
}

/** The innermost come first. */
function containersOf(agent: Agent): Path[] {
  return [...eventsOf(agent).map((event) => ["hooks", event]), ["hooks"], []];
}

function keyOf(path: Path): string {
  return `/${path.join("/")}`;
}

function withRoot(blank: string): string {
  const lineEnd = lineEndOf(blank);
  return `${blank}${/[^\r\n]$/.test(blank) ? lineEnd : ""}{}${lineEnd}`;
}

function put(text: string, path: Path, key: string, value: Json): string {
  const object = nodeAt(text, path)!;
  const old = childOf(object, key);
  if (!old) return append(text, object, value, key);
  return old.value === value ? text : replace(text, old, JSON.stringify(value));
}

/** Key by key, so that comments and the user's own keys stay. */
function updated(given: string, path: Path, entry: Entry): string {
  const text = Object.entries(entry).reduce((edited, [key, value]) => put(edited, path, key, value), given);
  const shellOfOtherSystem = "shell" in entry ? undefined : nodeAt(text, [...path, "shell"]);
  return shellOfOtherSystem ? remove(text, shellOfOtherSystem) : text;
}

function withoutEntry(given: string, { path }: OwnEntry): string {
  const text = remove(given, nodeAt(given, path)!);
  const group = path.at(-2) === "hooks" ? nodeAt(text, path.slice(0, -2)) : undefined;
  const isLeftEmpty = group && childOf(group, "hooks")?.children?.length === 0 && !hasComment(text, group);
  return isLeftEmpty ? remove(text, group) : text;
}
