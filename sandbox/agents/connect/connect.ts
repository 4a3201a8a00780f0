// Puts Gatehouse's hooks into an agent's settings in a project, and takes them out again. It prints nothing.
import { existsSync, lstatSync, readdirSync, realpathSync, rmSync, rmdirSync } from "node:fs";
import { join, posix } from "node:path";
import { type Agent, HOOK_FILES } from "../names.js";
import { notesFor, todoFor } from "./advice.js";
import type { ConnectMode, Launch } from "./command.js";
import { describeBefore, ownEntries, withEntries, withoutEntries } from "./entries.js";
import { FORMATS, eventsOf } from "./formats.js";
import { type HookFile, changing, readHookFile, writeHookFile } from "./hook-file.js";
import { readMemory, writeMemory } from "./memory.js";

export interface ConnectOptions {
  launch: Launch;
  mode?: ConnectMode;
  /** The system whose shell will run the hooks. */
  platform?: NodeJS.Platform;
}

export interface Connected {
  file: string;
  change: "created" | "added" | "updated" | "none";
  /** In the agent's own words. */
  events: string[];
  /** What the user has to do before the hooks work. */
  todo: string[];
  notes: string[];
}

export interface Disconnected {
  file: string;
  change: "deleted" | "removed" | "none";
}

/** Throws an InputError, and changes nothing, if the agent's file cannot be read or written. */
export function connectAgent(project: string, agent: Agent, options: ConnectOptions): Connected {
  const { launch, mode = "enforce", platform = process.platform } = options;
  const found = readHookFile(project, agent);
  const { file, text: old } = found;
  const format = FORMATS[agent];
  const text = withEntries(old ?? "", agent, (event) =>
    format.entry({ agent, event, mode, launch, isBeforeTool: event === format.beforeTool }, platform === "win32"),
  );
  const wasConnected = ownEntries(old ?? "", agent).length > 0;
  const missingFolders = foldersOf(agent).filter((folder) => !existsSync(join(project, folder)));
  if (text !== old) writeHookFile(found, text);

  if (!wasConnected) {
    const memory = readMemory(project);
    memory.agents[agent] = { madeFile: old === undefined, ...describeBefore(old ?? "", agent) };
    memory.madeFolders = [...new Set([...memory.madeFolders, ...missingFolders])];
    writeMemory(project, memory);
  }
  return {
    file,
    change: old === undefined ? "created" : text === old ? "none" : wasConnected ? "updated" : "added",
    events: eventsOf(agent),
    todo: todoFor(project, agent, { ...found, text }),
    notes: notesFor(project, agent, mode, launch),
  };
}

export function disconnectAgent(project: string, agent: Agent): Disconnected {
  const found = readHookFile(project, agent);
  const { file, text: old = "" } = found;
  if (ownEntries(old, agent).length === 0) return { file, change: "none" };

  const memory = readMemory(project);
  const before = memory.agents[agent];
  const text = withoutEntries(old, agent, before);
  const isOurs = before ? before.madeFile && /^\s*(?:\{\}\s*)?$/.test(text) : looksMade(found, text);
  if (isOurs) changing(file, () => rmSync(realpathSync(file)));
  else writeHookFile(found, text);

  for (const folder of foldersOf(agent)) {
    const path = join(project, folder);
    const isEmpty = lstatSync(path).isDirectory() && readdirSync(path).length === 0;
    if (isEmpty && (!before || memory.madeFolders.includes(folder))) changing(path, () => rmdirSync(path));
  }
  delete memory.agents[agent];
  memory.madeFolders = memory.madeFolders.filter((folder) => existsSync(join(project, folder)));
  writeMemory(project, memory);
  return { file, change: isOurs ? "deleted" : "removed" };
}

/** For when nothing is remembered: whether what is left is just what `connect` starts a new file from. */
function looksMade({ file, bom }: HookFile, left: string): boolean {
  return bom + left === "{}\n" && !lstatSync(file).isSymbolicLink();
}

/** The innermost comes first. */
function foldersOf(agent: Agent): string[] {
  const names = posix.dirname(HOOK_FILES[agent]).split("/");
  return names.map((_, index) => names.slice(0, names.length - index).join("/"));
}
