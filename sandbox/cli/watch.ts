import { type FSWatcher, existsSync, watch } from "node:fs";
import { dirname, join, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { reportError } from "../runtime/report-error.js";
import { InputError } from "../yaml/problem.js";

// An editor's save is several events, and the file may be empty between them.
const SETTLE_MS = 100;

/** Runs `work` again after each change to a file that it says it uses, or to a YAML file beside one. It never returns. */
export async function keepRunning(
  folders: readonly string[],
  work: (uses: (file: string) => void) => Promise<unknown>,
): Promise<never> {
  const used = new Set<string>();
  const watchers = new Map<string, FSWatcher>();
  let wake = (): void => {};

  // Folders are watched, since a save may replace the file itself. Until one is made, the one above it stands in.
  const watchFolder = (folder: string): void => {
    if (watchers.has(folder)) return;
    if (!existsSync(folder)) return dirname(folder) === folder ? undefined : watchFolder(dirname(folder));
    const watcher = watch(folder, (event, name) => name && matters(event, join(folder, name)) && wake());
    watchers.set(
      folder,
      watcher.on("error", () => watchers.delete(folder)),
    );
  };
  const matters = (event: string, path: string): boolean =>
    /\.ya?ml$/i.test(path) ||
    used.has(path) ||
    (event === "rename" && [...used].some((file) => file.startsWith(path + sep)));
  const uses = (file: string): void => {
    used.add(file);
    watchFolder(dirname(file));
  };

  for (;;) {
    // A folder may have been made or replaced since, and a watcher stays with the old one.
    for (const watcher of watchers.values()) watcher.close();
    watchers.clear();
    for (const folder of [...folders, ...Array.from(used, (file) => dirname(file))]) watchFolder(folder);
    const changed = new Promise<void>((resolve) => (wake = resolve));
    try {
      await work(uses);
    } catch (error) {
      reportError(error);
      if (error instanceof InputError) for (const { file } of error.problems) uses(file);
    }
    console.error("\nWatching for changes. Press Ctrl+C to stop.\n");
    await changed;
    await sleep(SETTLE_MS);
  }
}
