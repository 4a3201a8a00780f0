import { type FSWatcher, existsSync, watch } from "node:fs";
import { dirname, join } from "node:path";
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

  // Folders are watched, since a save may replace the file itself.
  const watchFolder = (folder: string): void => {
    if (watchers.has(folder) || !existsSync(folder)) return;
    const watcher = watch(
      folder,
      (_, name) => name && (/\.ya?ml$/i.test(name) || used.has(join(folder, name))) && wake(),
    );
    watchers.set(
      folder,
      watcher.on("error", () => watchers.delete(folder)),
    );
  };
  const uses = (file: string): void => {
    used.add(file);
    watchFolder(dirname(file));
  };

  for (const folder of folders) watchFolder(folder);
  for (;;) {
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
