// The regular expressions of CEL and Go, which are close to Rust's and Python's.
import { RE2JS } from "re2js";

export interface Pattern {
  /** Whether it matches anywhere in the text. */
  test(text: string): boolean;
}

/** Undefined if it is not RE2. The first call loads the engine. */
export function re2PatternOf(source: string): Pattern | undefined {
  try {
    return RE2JS.compile(source);
  } catch (error) {
    // An engine that failed to load must not pass for a pattern of another kind.
    if (error instanceof Error && error.name.startsWith("RE2JS")) return undefined;
    throw error;
  }
}
