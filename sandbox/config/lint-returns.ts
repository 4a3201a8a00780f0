// A misspelt path under `returns` trusts nothing, and the only other sign of it is a denial some calls later.
import { distance } from "fastest-levenshtein";
import { stepsOfPath, parseFieldPath } from "../origins/argument-paths.js";
import type { JsonObject } from "../util/json.js";
import type { Problem } from "../yaml/problem.js";
import { scalarText } from "../yaml/yaml-text.js";
import { leavesOf } from "./argument-leaves.js";
import type { ConfiguredBinding } from "./bindings.js";
import type { Config } from "./config.js";
import { type DeclaredArguments, declaredArguments } from "./json-schema.js";
import type { KnownTools } from "./known-tools.js";
import { DEMO_CONFIG } from "./locate.js";
import type { ResultPaths } from "./result-paths.js";
import { covers, pathAdvice, pathsOf, reaches } from "./schema-paths.js";

/** Shorter names, such as cc and bcc, are a letter apart by chance. */
const MIN_NAME_FOR_A_SLIP = 4;

export function lintReturnsBySchema(binding: ConfiguredBinding, tools: KnownTools): Problem[] {
  const schema = resultSchemaOf(binding.tool, tools);
  if (!schema) return [];
  const fields = Object.keys(binding.entry.returns ?? {});
  return fields.flatMap((field) => {
    const steps = stepsOfPath(field);
    if (leavesOf(schema.root).some((leaf) => reaches(steps, leaf))) return [];
    const paths = pathsOf(schema);
    if (takesOtherKeys(schema.root) && !schema.names.includes(steps[0] ?? "")) return slipAmong(binding, field, paths);
    const { meant, advice } = pathAdvice(field, paths);
    return [warning(binding, field, `The output schema of ${binding.tool} has no field "${field}". ${advice}`, meant)];
  });
}

/** For the tools that have no output schema. */
export function lintReturnsByResults(config: Config, tools: KnownTools, results: ResultPaths): Problem[] {
  return [...results].flatMap(([tool, paths]) => {
    const binding = config.bindings.get(tool);
    if (!binding || binding.at?.file === DEMO_CONFIG || resultSchemaOf(tool, tools)) return [];
    return Object.keys(binding.entry.returns ?? {}).flatMap((field) => slipAmong(binding, field, paths));
  });
}

function resultSchemaOf(tool: string, { provided }: KnownTools): DeclaredArguments | undefined {
  const schema = provided.get(tool)?.outputSchema;
  const declared = schema && declaredArguments(schema);
  return declared?.names.length ? declared : undefined;
}

function takesOtherKeys({ additionalProperties = false, patternProperties }: JsonObject): boolean {
  return additionalProperties !== false || patternProperties !== undefined;
}

/** `paths` may not be all that there are, so a field that is missing counts only if a near one stands in its place. */
function slipAmong(binding: ConfiguredBinding, field: string, paths: readonly string[]): Problem[] {
  if (paths.some((path) => covers(field, path))) return [];
  const meant = mended(stepsOfPath(field), paths);
  // Whoever lists both knows that they differ.
  if (meant === undefined || Object.keys(binding.entry.returns ?? {}).some((other) => covers(meant, other))) return [];
  const message = `No result of ${binding.tool} has had a field "${field}". Did you mean "${meant}"?`;
  return [warning(binding, field, message, meant)];
}

/** Follows the steps through the paths, taking a near key for a missing one, and adding a forgotten `[]`. */
function mended(steps: readonly string[], paths: readonly string[]): string | undefined {
  let open = paths.map((path) => parseFieldPath(path) ?? []);
  const taken: string[] = [];
  const next = (): string[] => open.flatMap((path) => path[taken.length] ?? []);
  const take = (step: string): void => {
    open = open.filter((path) => step === "*" || path[taken.length] === step);
    taken.push(step);
  };
  for (const step of steps) {
    if (step !== "[]" && next().length > 0 && next().every((key) => key === "[]")) take("[]");
    const found = step === "*" || next().includes(step) ? step : next().find((key) => isSlip(step, key));
    if (found === undefined) return undefined;
    take(found);
  }
  const isChanged = taken.join() !== steps.join();
  return isChanged ? taken.join(".").replaceAll(".[]", "[]") : undefined;
}

/** Another style, one letter off, or two letters swapped. More than that may well be another field: name and date. */
function isSlip(written: string, real: string): boolean {
  const [a, b] = [written, real].map((name) => name.toLowerCase().replace(/[_-]/g, "")) as [string, string];
  if (a === b) return true;
  if (Math.max(a.length, b.length) < MIN_NAME_FOR_A_SLIP || a.replace(/\d/g, "") === b.replace(/\d/g, "")) return false;
  const at = a.split("").findIndex((letter, index) => letter !== b[index]);
  return distance(a, b) === 1 || a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2) === b;
}

function warning({ written: { yaml, path } }: ConfiguredBinding, field: string, text: string, meant?: string): Problem {
  const replacement = meant && scalarText(meant);
  return yaml.problem([...path, "returns", field], text, { severity: "warning", part: "key", replacement });
}
