import { createHash } from "node:crypto";
import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, isAbsolute, join, relative, resolve, sep } from "node:path";
import { clip } from "../../util/text.js";
import type { Agent } from "../names.js";
import { pathsBelow, pathsIn, rolloutsIn } from "./folders.js";
import { geminiProjectOf, readHead, type Opened } from "./head.js";
import { eventsOf } from "./open.js";

export interface RecentTranscript {
  file: string;
  format: Agent;
  id: string;
  /** In milliseconds since 1970. */
  modifiedAt: number;
  /** The first thing that the user typed, on one line and cut short. Empty if there is none near the start. */
  title: string;
}

const FILES_AT_ONCE = 16;
const MAX_EVENTS_TO_TITLE = 200;
const TITLE_LENGTH = 120;
/** Claude Code cuts a longer folder's name here, and adds a hash. */
const CLAUDE_NAME_LENGTH = 200;

/** The conversations that were run in the project's folder or below it, newest first. */
export async function recentTranscripts(project: string, limit: number): Promise<RecentTranscript[]> {
  const roots = [...new Set([resolve(project), await realpath(project).catch(() => resolve(project))])];
  const geminiChats = await geminiFiles(roots);
  const files = [...(await claudeFiles(roots)), ...(await codexFiles()), ...(await copilotFiles()), ...geminiChats];
  const dated = await Promise.all(files.map(async (file) => ({ file, modifiedAt: await modifiedAt(file) })));
  dated.sort((a, b) => b.modifiedAt - a.modifiedAt);

  const placed = new Set(geminiChats);
  const listed = async ({ file, modifiedAt }: (typeof dated)[number]): Promise<RecentTranscript[]> => {
    const opened = await readHead(file);
    if (opened.isSubagent || !(placed.has(file) || isWithin(roots, opened.folder))) return [];
    const title = await titleOf(opened);
    return title === undefined ? [] : [{ file, format: opened.format.agent, id: opened.id, modifiedAt, title }];
  };
  const found = new Map<string, RecentTranscript>();
  for (let start = 0; start < dated.length && found.size < limit; start += FILES_AT_ONCE) {
    const batch = dated.slice(start, start + FILES_AT_ONCE).map((each) => listed(each).catch(() => []));
    for (const each of (await Promise.all(batch)).flat()) {
      // On resuming an older chat, Gemini CLI copies its `.json` to a `.jsonl`.
      const name = each.file.replace(/\.jsonl?$/, "");
      if (!found.has(name)) found.set(name, each);
    }
  }
  return [...found.values()].slice(0, limit);
}

/** Undefined for a conversation in which nothing was typed and nothing was called. */
async function titleOf(opened: Opened): Promise<string | undefined> {
  let title: string | undefined;
  let eventsLeft = MAX_EVENTS_TO_TITLE;
  for await (const event of eventsOf(opened, new Map())) {
    if (event.type === "called") title ??= "";
    if (event.type === "said") {
      const text = clip(event.text.replace(/\s+/g, " "), TITLE_LENGTH);
      // These start many conversations, and tell nothing about one.
      if (!/^\/(?:clear|model|resume|login|effort)\b/.test(text)) return text;
    }
    if (--eventsLeft === 0) return "";
  }
  return title;
}

/** The name of a project's folder only narrows the search, since `a/b` and `a-b` have the same. */
async function claudeFiles(roots: string[]): Promise<string[]> {
  const names = roots.map((root) => root.replace(/[^a-zA-Z\d]/g, "-").slice(0, CLAUDE_NAME_LENGTH));
  const projects = join(homeOf("CLAUDE_CONFIG_DIR", ".claude"), "projects");
  return pathsBelow(projects, new RegExp(`^(?:${names.join("|")})`, "i"), /^(?!agent-).*\.jsonl$/);
}

async function codexFiles(): Promise<string[]> {
  const sessions = join(homeOf("CODEX_HOME", ".codex"), "sessions");
  return [...(await rolloutsIn(sessions)), ...(await pathsIn(sessions, /^rollout-.*\.jsonl$/))];
}

async function copilotFiles(): Promise<string[]> {
  const paths = await pathsIn(join(homeOf("COPILOT_HOME", ".copilot"), "session-state"));
  return paths.map((path) => (path.endsWith(".jsonl") ? path : join(path, "events.jsonl")));
}

/** Older versions name a project's folder by the hash of its path, and note the path nowhere. */
async function geminiFiles(roots: string[]): Promise<string[]> {
  const hashes = roots.map((root) => createHash("sha256").update(root).digest("hex"));
  const files: string[][] = [];
  for (const folder of await pathsIn(join(homeOf("GEMINI_CLI_HOME", ""), ".gemini", "tmp")))
    if (hashes.includes(basename(folder)) || isWithin(roots, await geminiProjectOf(folder)))
      files.push(await pathsIn(join(folder, "chats"), /^session-.*\.jsonl?$/));
  return files.flat();
}

function homeOf(variable: string, usual: string): string {
  return resolve(process.env[variable] || join(homedir(), usual));
}

function modifiedAt(file: string): Promise<number> {
  return stat(file).then(
    (stats) => Math.round(stats.mtimeMs),
    () => 0,
  );
}

function isWithin(roots: string[], folder: string | undefined): boolean {
  if (folder === undefined || !isAbsolute(folder)) return false;
  return roots.map((root) => relative(root, folder)).some((path) => path.split(sep)[0] !== ".." && !isAbsolute(path));
}
