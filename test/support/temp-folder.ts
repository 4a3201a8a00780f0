import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Relative path to content. */
export type Files = Record<string, string>;

let parent: string | undefined;

/** A new folder with these files. It is removed when this process exits. */
export function tempFolder(files: Files = {}): string {
  parent ??= makeParent();
  const folder = mkdtempSync(join(parent, "t"));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

function makeParent(): string {
  // Short, because editors put sockets in here and a socket's path may hold only about 100 bytes.
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "gh-")));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
