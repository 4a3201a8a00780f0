// Which lines can hold a breakpoint, and at which points one stops.
import { relative } from "node:path";
import type { Config } from "../config/config.js";
import { type Condition, compileCondition, evaluateCondition, TOO_SLOW } from "../gate/condition.js";
import { isJsonObject } from "../util/json.js";
import { withinTimeLimit } from "../util/time-limit.js";
import { InputError } from "../yaml/problem.js";
import { readText } from "../yaml/read-text.js";
import { type Locator, type Path, YamlFile } from "../yaml/yaml-file.js";
import { factsAt, filledIn } from "./evaluate.js";
import type { StopPoint, Trouble } from "./stop-points.js";
import type { StopReason } from "./timeline.js";

const IN_A_BINDING = ["channel", "public", "sensitive.*"];

export interface Wanted {
  line: number;
  condition?: string | undefined;
  /** Makes it a logpoint, which says this and does not stop. */
  logMessage?: string | undefined;
}

/** Where it ended up, or why it cannot be set. */
export type Placed = { line: number } | { problem: string };

interface Lines {
  first: number;
  last: number;
  /** Where the debugger stops for it. */
  line: number;
}

interface Kept {
  line: number;
  condition: Condition | undefined;
  logMessage: string | undefined;
  /** Several checks of one call may share a line, and stepping back passes each again. */
  logged: WeakSet<object>;
}

export class Breakpoints {
  readonly #byFile = new Map<string, Kept[]>();
  readonly #filters = new Map<Trouble, Condition | undefined>();
  readonly #complainedOf = new WeakSet<Condition>();
  readonly #say: (text: string) => void;

  constructor(say: (text: string) => void) {
    this.#say = say;
  }

  /** Replaces a file's breakpoints. One inside a step, binding or rule moves up to its first line. */
  set(file: string, wanted: readonly Wanted[], config: Config | undefined): Placed[] {
    const blocks = blocksIn(file, config);
    const kept: Kept[] = [];
    this.#byFile.set(file, kept);
    return wanted.map(({ line, condition: source, logMessage }) => {
      const block = blocks.findLast(({ first, last }) => first <= line && line <= last);
      if (!block) return { problem: "Gatehouse stops on scenario steps, bindings and rules." };
      const condition = conditionOf(source);
      if (condition && "problem" in condition) return condition;
      kept.push({ line: block.line, condition, logMessage: logMessage || undefined, logged: new WeakSet() });
      return { line: block.line };
    });
  }

  /** Replaces the filters. Gives null for each, or what is wrong with its condition. */
  stopOn(filters: readonly { trouble: Trouble; condition?: string | undefined }[]): (string | null)[] {
    this.#filters.clear();
    return filters.map(({ trouble, condition: source }) => {
      const condition = conditionOf(source);
      if (condition && "problem" in condition) return condition.problem;
      this.#filters.set(trouble, condition);
      return null;
    });
  }

  readonly stopsAt = (point: StopPoint): StopReason | undefined => {
    const { trouble, at, breaks } = point;
    const inFile =
      breaks && at ? [...this.#byFile].flatMap(([file, set]) => (isSameFile(file, at.file) ? set : [])) : [];
    const hit = inFile.filter(({ line, condition }) => line === at?.line && this.#holds(condition, point));
    for (const { logMessage, logged } of hit) {
      if (logMessage === undefined || logged.has(point.record ?? point)) continue;
      logged.add(point.record ?? point);
      this.#say(filledIn(logMessage, point.record));
    }
    if (trouble && this.#filters.has(trouble) && this.#holds(this.#filters.get(trouble), point))
      return trouble === "liveCall" ? "pause" : "exception";
    return hit.some(({ logMessage }) => logMessage === undefined) ? "breakpoint" : undefined;
  };

  #holds(condition: Condition | undefined, { record }: StopPoint): boolean {
    if (!condition || !record) return !condition;
    const outcome = withinTimeLimit(() => evaluateCondition(condition, factsAt(record)))?.value ?? {
      problem: TOO_SLOW,
    };
    if (typeof outcome === "boolean") return outcome;
    if (!this.#complainedOf.has(condition))
      this.#say(
        `The condition ${condition.source} fails on ${record.tool}, and there counts as false: ${outcome.problem}.`,
      );
    this.#complainedOf.add(condition);
    return false;
  }
}

/** On Windows, an editor and a process may spell one path in different letter case. */
export function isSameFile(one: string, other: string): boolean {
  return one === other || relative(one, other) === "";
}

function conditionOf(source: string | undefined): Condition | { problem: string } | undefined {
  if (!source?.trim()) return undefined;
  const condition = compileCondition(source);
  return "problem" in condition ? { problem: `The condition is not valid CEL: ${condition.problem}.` } : condition;
}

/** Outer blocks come before those inside them. YAML is read afresh, since a reload may not have caught up with a save. */
function blocksIn(file: string, config: Config | undefined): Lines[] {
  if (!/\.ya?ml$/i.test(file)) {
    return [...(config?.bindings.values() ?? [])]
      .filter(({ written }) => isSameFile(written.yaml.file, file))
      .flatMap(({ entry, written: { yaml, path } }) => [
        linesOf(yaml, path),
        ...IN_A_BINDING.flatMap((shape) => pathsLike(shape.split("."), entry)).map((below) =>
          linesOf(yaml, [...path, ...below]),
        ),
      ]);
  }
  try {
    const yaml = new YamlFile(file, readText(file));
    const shapes = ["turns.*.steps.*", "rules.*", "tools.*", ...IN_A_BINDING.map((shape) => `tools.*.${shape}`)];
    return shapes.flatMap((shape) => pathsLike(shape.split("."), yaml.value)).map((path) => linesOf(yaml, path));
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function linesOf(yaml: Locator, path: Path): Lines {
  const [{ line }, value] = [yaml.place(path), yaml.span(path)];
  const last = value.endColumn === 1 ? value.endLine - 1 : value.endLine;
  // In code, a binding's name may stand anywhere in it. A value that stands apart from its key is no part of the block.
  if (last < line) return { first: line, last: line, line };
  return { first: Math.min(line, value.line), last, line };
}

function pathsLike([wanted, ...rest]: string[], value: unknown): Path[] {
  if (wanted === undefined) return [[]];
  const children = Array.isArray(value) ? [...value.entries()] : isJsonObject(value) ? Object.entries(value) : [];
  return children.flatMap(([key, child]) =>
    wanted === "*" || wanted === key ? pathsLike(rest, child).map((path) => [key, ...path]) : [],
  );
}
