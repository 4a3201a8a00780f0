// Paths into a call's arguments or a tool's result, such as `edits[].newText`.
import { type Json, type JsonObject, holdsValue, isJsonObject, own } from "../util/json.js";

/** Keys, `*` for any key and `[]` for any item. Undefined if it is not well formed. */
export function parseFieldPath(field: string): string[] | undefined {
  const path = field.replace(/^\$(?:\.|$|(?=\[))/, "").replaceAll("[*]", "[]");
  if (path === "") return [];
  const isWellFormed = /^(?:[^.[\]]+|\[\])(?:\[\]|\.[^.[\]]+)*$/.test(path);
  return isWellFormed ? (path.match(/\[\]|[^.[\]]+/g) ?? []) : undefined;
}

/** A name that is no path is one key. */
export function stepsOfPath(name: string): string[] {
  return parseFieldPath(name) ?? [name];
}

/** What stands at a path, leaving out what says nothing. An argument may itself have a dot in its name. */
export function valuesAt(args: JsonObject, name: string): Json[] {
  const steps = /[.[]/.test(name) ? parseFieldPath(name) : undefined;
  const nested = steps?.reduce<Json[]>((values, step) => values.flatMap((value) => membersAt(value, step)), [args]);
  return [own(args, name), ...(nested ?? [])].filter(holdsValue);
}

/** The paths of the values that none of these names covers. */
export function pathsNotCovered(args: JsonObject, names: readonly string[]): string[] {
  const covering = names.flatMap((name) => [[name], stepsOfPath(name)]);
  const found = new Set<string>();
  const visit = (value: Json, path: string, open: string[][], depth: number): void => {
    if (!holdsValue(value) || value === "" || open.some((steps) => steps.length === depth)) return;
    if (typeof value !== "object" || (open.length === 0 && depth > 0)) return void found.add(path);
    for (const [key, member] of Object.entries(value)) {
      const step = Array.isArray(value) ? "[]" : key;
      const deeper = open.filter((steps) => steps[depth] === step || (steps[depth] === "*" && step !== "[]"));
      visit(member, step === "[]" || path === "" ? path + step : `${path}.${step}`, deeper, depth + 1);
    }
  };
  visit(
    args,
    "",
    covering.filter((steps) => steps.length > 0),
    0,
  );
  return [...found];
}

/** Each string and number in a value. Keys count too, where they may be data. */
export function scalarsIn(value: Json): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  if (typeof value !== "object" || value === null) return [];
  if (Array.isArray(value)) return value.flatMap(scalarsIn);
  return Object.entries(value).flatMap(([key, member]) => [
    ...(/[.@/]|\d{7}/.test(key) ? [key] : []),
    ...scalarsIn(member),
  ]);
}

function membersAt(value: Json, step: string): Json[] {
  if (step === "[]") return Array.isArray(value) ? value : [];
  if (!isJsonObject(value)) return [];
  return step === "*" ? Object.values(value) : [own(value, step) ?? null];
}
