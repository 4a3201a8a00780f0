// The paths that a JSON Schema gives to a tool's arguments or to its result, and how a written one relates to them.
import { stepsOfPath, parseFieldPath } from "../origins/argument-paths.js";
import { nearest, suggest } from "../util/nearest.js";
import { type Leaf, leavesOf } from "./argument-leaves.js";
import type { DeclaredArguments } from "./json-schema.js";

/** The top-level names, each followed by the paths inside it. */
export function pathsOf({ names, root }: DeclaredArguments): string[] {
  const leaves = leavesOf(root);
  const inside = (name: string): string[] => leaves.filter(({ keys }) => keys[0] === name).map(({ path }) => path);
  return [...new Set(names.flatMap((name) => [name, ...inside(name)]))];
}

/** At the top, or at a path that the schema names or leaves open. */
export function hasPath(declared: DeclaredArguments, name: string): boolean {
  if (declared.accepts(name)) return true;
  const steps = parseFieldPath(name) ?? [];
  return steps.length > 1 && leavesOf(declared.root).some((leaf) => reaches(steps, leaf));
}

/** Whether a path ends at this leaf, above it, or in the part of it that the schema leaves open. */
export function reaches(steps: readonly string[], { path, isList, holds }: Leaf): boolean {
  const named = [...stepsOfPath(path), ...(isList ? ["[]"] : [])];
  return startsWith(named, steps.slice(0, named.length)) && (steps.length <= named.length || holds === "open");
}

/** Whether `path` is `name`, or lies inside it. */
export function covers(name: string, path: string): boolean {
  return startsWith(stepsOfPath(path), stepsOfPath(name));
}

/** The path that was probably meant, and the sentence that says so or lists the choices. */
export function pathAdvice(given: string, paths: readonly string[]): { meant: string | undefined; advice: string } {
  const byEnding = paths.filter((path) => path.endsWith(`.${given}`));
  const meant = byEnding.length === 1 ? byEnding[0] : nearest(given, paths);
  return { meant, advice: meant === undefined ? suggest(given, paths) : `Did you mean "${meant}"?` };
}

function startsWith(steps: readonly string[], start: readonly string[]): boolean {
  return (
    start.length <= steps.length &&
    start.every((step, index) => step === steps[index] || (step === "*" && steps[index] !== "[]"))
  );
}
