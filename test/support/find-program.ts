import { statSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Every place where a shell would look for the programs of these names. */
export function onPath(...fileNames: string[]): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return fileNames.flatMap((name) => folders.map((folder) => join(folder, name)));
}

export function firstFile(candidates: string[]): string | undefined {
  return candidates.find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}
