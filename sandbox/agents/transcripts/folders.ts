import { readdir } from "node:fs/promises";
import { join } from "node:path";

/** The paths in a folder whose names fit, sorted. A folder that cannot be read has none. */
export async function pathsIn(folder: string, name = /./): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((each) => name.test(each))
    .sort()
    .map((each) => join(folder, each));
}

/** The same, through one level of folders for each pattern before the last. */
export async function pathsBelow(folder: string, ...names: RegExp[]): Promise<string[]> {
  let paths = [folder];
  for (const name of names) paths = (await Promise.all(paths.map((path) => pathsIn(path, name)))).flat();
  return paths;
}

/** Codex files them by year, month and day. */
export function rolloutsIn(sessions: string): Promise<string[]> {
  return pathsBelow(sessions, /^\d{4}$/, /^\d\d$/, /^\d\d$/, /^rollout-.*\.jsonl$/);
}
