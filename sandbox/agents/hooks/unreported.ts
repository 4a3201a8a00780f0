// Files that an agent gives its model, and whose text it gives no hook.
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";

const MAX_BYTES = 2 * 1024 * 1024;
const MAX_MENTIONS = 50;

/** Empty for anything but an ordinary file of a size that a model could be given. */
export function textOfFile(path: string, folder: string): string {
  try {
    const file = resolve(folder, path);
    const found = statSync(file);
    return found.isFile() && found.size <= MAX_BYTES ? readFileSync(file, "utf8") : "";
  } catch {
    return "";
  }
}

/** The texts of those that a message attaches with `@`. */
export function attachedTo(message: string, folder: string): string[] {
  return Array.from(message.matchAll(/(?<!\S)@(?:"([^"]+)"|([^\s#]*[^\s#.,;:!?)]))/g))
    .slice(0, MAX_MENTIONS)
    .map(([, quoted, bare]) => textOfFile(quoted ?? bare!, folder))
    .filter((text) => text !== "" && !text.includes("\0"));
}
