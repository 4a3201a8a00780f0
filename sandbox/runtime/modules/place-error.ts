import { SourceMap, type SourceMapPayload } from "node:module";
import { sep } from "node:path";
import { messageOf } from "../../util/text.js";
import { type Problem, type Span, startOf } from "../../yaml/problem.js";

interface Loaded {
  /** The module, then what it has imported. */
  files: readonly [string, ...string[]];
  /** By file, as base64 of JSON. */
  sourceMaps: ReadonlyMap<string, string>;
}

/** Places a syntax error by its message, and a thrown one by its stack. Undefined if it names none of the files. */
export function placeOf(error: unknown, { files, sourceMaps }: Loaded): Span | undefined {
  const message = messageOf(error).split("\n");
  const stack = (error instanceof Error ? error.stack : undefined)?.split("\n") ?? [];
  for (const [index, text] of [...message, ...stack].entries()) {
    // On Windows the loader writes paths with forward slashes.
    const file = files.find((candidate) => text.replaceAll("/", sep).includes(`${candidate}:`));
    const [, line, column] = /:(\d+):(\d+)\)?\s*$/.exec(text)?.map(Number) ?? [];
    if (!file || !line) continue;
    // A stack speaks of the compiled code, and a syntax error of the text.
    const place = asWritten(line, column || 1, index < message.length ? undefined : sourceMaps.get(file));
    return { file, ...place, endLine: place.line, endColumn: place.column + 1 };
  }
  return undefined;
}

function asWritten(line: number, column: number, sourceMap: string | undefined): { line: number; column: number } {
  if (sourceMap === undefined) return { line, column };
  const payload = JSON.parse(Buffer.from(sourceMap, "base64").toString()) as SourceMapPayload;
  const entry = new SourceMap(payload).findEntry(line - 1, column - 1);
  return "originalLine" in entry
    ? { line: entry.originalLine + 1, column: entry.originalColumn + 1 }
    : { line, column };
}

/** The first of the files is the module, which answers for an error that has no place. */
export function problemOf(error: unknown, loaded: Loaded, what: string): Problem {
  const message = `${what}: ${messageOf(error).split("\n")[0]?.trim()}`;
  return { ...(placeOf(error, loaded) ?? startOf(loaded.files[0])), severity: "error", message };
}
