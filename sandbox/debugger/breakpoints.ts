// Which lines can hold a breakpoint, and at which points one stops.
import { relative } from "node:path";
import type { Config } from "../config/config.js";
import { type Condition, compileCondition, evaluateCondition, TOO_SLOW } from "../gate/condition.js";
import { isJsonObject } from "../util/json.js";
import { withinTimeLimit } from "../util/time-limit.js";
import { InputError } from "../yaml/problem.js";
import { readText } from "../yaml/read-text.js";
import { type Path, YamlFile } from "../yaml/yaml-file.js";
import { factsAt } from "./evaluate.js";
import type { StopPoint, Trouble } from "./stop-points.js";
import type { StopReason } from "./timeline.js";

export interface Wanted {
  line: number;
  condition?: string | undefined;
}

/** Where it ended up, or why it cannot be set. */
export type Placed = { line: number } | { problem: string };

interface Lines {
  first: number;
  last: number;
}

export class Breakpoints {
  readonly #byFile = new Map<string, { line: number; condition: Condition | undefined }[]>();
  readonly #filters = new Map<Trouble, Condition | undefined>();
  readonly #complainedOf = new WeakSet<Condition>();
  readonly #say: (text: string) => void;

  constructor(say: (text: string) => void) {
    this.#say = say;
  }

  /** Replaces a file's breakpoints. One inside a step, binding or rule moves up to its first line. */
  set(file: string, wanted: readonly Wanted[], config: Config | undefined): Placed[] {
    const blocks = blocksIn(file, config);
    const kept: { line: number; condition: Condition | undefined }[] = [];
    this.#byFile.set(file, kept);
    return wanted.map(({ line, condition: source }) => {
      const block = blocks.findLast(({ first, last }) => first <= line && line <= last);
      if (!block) return { problem: "Gatehouse stops on scenario steps, bindings and rules." };
      const condition = conditionOf(source);
      if (condition && "problem" in condition) return condition;
      kept.push({ line: block.first, condition });
      return { line: block.first };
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
    if (trouble && this.#filters.has(trouble) && this.#holds(this.#filters.get(trouble), point))
      return trouble === "liveCall" ? "pause" : "exception";
    if (!breaks || !at) return undefined;
    const here = [...this.#byFile].flatMap(([file, set]) => (isSameFile(file, at.file) ? set : []));
    return here.some(({ line, condition }) => line === at.line && this.#holds(condition, point))
      ? "breakpoint"
      : undefined;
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
      .flatMap(({ at, channelAt, publicAt, sensitive }) => [
        at,
        channelAt,
        publicAt,
        ...Array.from(sensitive.values(), (argument) => argument.at),
      ])
      .flatMap((at) => (at && isSameFile(at.file, file) ? [{ first: at.line, last: at.line }] : []));
  }
  try {
    const yaml = new YamlFile(file, readText(file));
    const shapes = [
      "turns.*.steps.*",
      "rules.*",
      "tools.*",
      "tools.*.channel",
      "tools.*.public",
      "tools.*.sensitive.*",
    ];
    return shapes
      .flatMap((shape) => pathsLike(shape.split("."), yaml.value))
      .map((path) => {
        const { endLine, endColumn } = yaml.span(path);
        return { first: yaml.place(path).line, last: endColumn === 1 ? endLine - 1 : endLine };
      });
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function pathsLike([wanted, ...rest]: string[], value: unknown): Path[] {
  if (wanted === undefined) return [[]];
  const children = Array.isArray(value) ? [...value.entries()] : isJsonObject(value) ? Object.entries(value) : [];
  return children.flatMap(([key, child]) =>
    wanted === "*" || wanted === key ? pathsLike(rest, child).map((path) => [key, ...path]) : [],
  );
}
