// Real source to read: the code and the manuals of this checkout's packages, cut into pieces that are all different.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { sha256Hex } from "../../sandbox/intent/canonical.js";
import { packageFile } from "../../sandbox/package-files.js";

export const PIECE = 100_000;

export function realSource(count) {
  const root = packageFile("node_modules");
  const files = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(?:[cm]?[jt]s|md)$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    // A fixed order that mixes the packages.
    .map((file) => [sha256Hex(file.slice(root.length)), file])
    .toSorted(([a], [b]) => a.localeCompare(b));
  const pieces = new Set();
  let rest = "";
  for (const [, file] of files) {
    // No more than two pieces of any one file, so that a few large bundles do not make up most of it.
    rest += `${readFileSync(file, "utf8").slice(0, 2 * PIECE)}\n`;
    for (; rest.length >= PIECE; rest = rest.slice(PIECE)) pieces.add(rest.slice(0, PIECE).toWellFormed());
    if (pieces.size >= count) return [...pieces].slice(0, count);
  }
  throw new Error(`node_modules has only ${pieces.size} pieces of source.`);
}
