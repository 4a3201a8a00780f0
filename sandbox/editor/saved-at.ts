import { statSync } from "node:fs";

/** Files, each with the time at which it was last saved, or null if it is not there. */
export type SavedAt = [file: string, time: number | null][];

export function savedAtOf(files: readonly string[]): SavedAt {
  return files.map((file) => [file, timeOf(file)]);
}

export function isUnchanged(savedAt: SavedAt): boolean {
  return savedAt.every(([file, time]) => timeOf(file) === time);
}

function timeOf(file: string): number | null {
  try {
    return statSync(file).mtimeMs;
  } catch {
    return null;
  }
}
