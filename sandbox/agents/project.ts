// A project's folder, and the private one outside it. Each hook loads this, so it imports nothing slow.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { stateHome } from "../util/state-home.js";
import { HOOK_FILES } from "./names.js";

const MARKS = ["gatehouse.yaml", "gatehouse.yml", ".git", ...Object.values(HOOK_FILES)];

/** The nearest folder with a configuration, a repository or hooks. Those of the home folder belong to no project. */
export function projectOf(folder: string): string {
  const start = realpathSync.native(folder);
  const home = existsSync(homedir()) ? realpathSync.native(homedir()) : undefined;
  for (let current = start; current !== home && current !== dirname(current); current = dirname(current))
    if (MARKS.some((mark) => existsSync(join(current, mark)))) return current;
  return start;
}

export function stateFolderOf(project: string): string {
  const name = basename(project)
    .replace(/[^\w.-]/g, "_")
    .slice(0, 40);
  return join(stateHome(), `${name}-${fnv1a(project)}`);
}

/** Loading node:crypto would take a good part of a hook's time. */
function fnv1a(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}
