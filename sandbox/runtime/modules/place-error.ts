import { sep } from "node:path";
import { messageOf } from "../../util/text.js";
import { type Problem, type Span, startOf } from "../../yaml/problem.js";

/** Places a syntax error by its message, and a thrown one by its stack. Undefined if it names none of the files. */
export function placeOf(error: unknown, files: readonly string[]): Span | undefined {
  const trace = `${messageOf(error)}\n${error instanceof Error ? error.stack : ""}`;
  for (const text of trace.split("\n")) {
    // On Windows the loader writes paths with forward slashes.
    const file = files.find((candidate) => text.replaceAll("/", sep).includes(`${candidate}:`));
    const [, line, column] = /:(\d+):(\d+)\)?\s*$/.exec(text)?.map(Number) ?? [];
    if (file && line) return { file, line, column: column || 1, endLine: line, endColumn: (column || 1) + 1 };
  }
  return undefined;
}

/** The first of the files is the module, which answers for an error that has no place. */
export function problemOf(error: unknown, files: readonly [string, ...string[]], what: string): Problem {
  const message = `${what}: ${messageOf(error).split("\n")[0]?.trim()}`;
  return { ...(placeOf(error, files) ?? startOf(files[0])), severity: "error", message };
}
