import { isAbsolute, relative } from "node:path";
import type { Place } from "../record/record.js";
import { visible } from "../util/text.js";

/** A place, and where the thing that starts there ends. */
export interface Span extends Place {
  endLine: number;
  endColumn: number;
}

export interface Problem extends Span {
  /** An error cannot work as written. A warning is only unwise, and stops nothing. */
  severity: "error" | "warning";
  message: string;
  /** What was probably meant in place of the spanned text. */
  replacement?: string;
  /** What has to be added to put it right. */
  lacks?: { what: "binding" | "rule"; tool: string } | { what: "guard"; tool: string; argument: string };
  /** For this tool a check would silently not apply. The gate does not start so, and a running one blocks the tool. */
  opensGateFor?: string;
}

/** Input that cannot be used. Commands print it and exit with 2. */
export class InputError extends Error {
  readonly problems: readonly Problem[];

  constructor(cause: string | readonly Problem[]) {
    super(typeof cause === "string" ? cause : cause.map((problem) => formatProblem(problem)).join("\n"));
    this.problems = typeof cause === "string" ? [] : cause;
  }
}

export function throwIfErrors(problems: readonly Problem[]): void {
  const errors = problems.filter((problem) => problem.severity === "error");
  if (errors.length > 0)
    throw new InputError(
      errors.toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line || a.column - b.column),
    );
}

export function formatProblem(problem: Place & { message: string; severity?: Problem["severity"] }): string {
  return visible(`${formatPlace(problem)}: ${problem.severity === "warning" ? "warning: " : ""}${problem.message}`);
}

export function formatPlace({ file, line, column }: Place): string {
  return `${shortPath(file)}:${line}:${column}`;
}

/** Relative to the working folder if the file is inside it. */
export function shortPath(file: string): string {
  const path = relative(process.cwd(), file);
  return path === "" || path.startsWith("..") || isAbsolute(path) ? file : path;
}

export function startOf(file: string): Span {
  return { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

export function unlessBroken<Value>(load: () => Value): Value | undefined {
  try {
    return load();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function problemsOf(find: () => Problem[]): Problem[] {
  try {
    return find();
  } catch (error) {
    if (error instanceof InputError && error.problems.length > 0) return [...error.problems];
    throw error;
  }
}
