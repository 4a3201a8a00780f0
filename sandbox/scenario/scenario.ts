import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { DEMO_CONFIG, PRESETS, findConfig, scenarioName } from "../config/locate.js";
import { nearest, suggest } from "../util/nearest.js";
import { type Problem, throwIfErrors } from "../yaml/problem.js";
import { type ReadText, readText } from "../yaml/read-text.js";
import { validate } from "../yaml/validate.js";
import type { Word } from "../yaml/word.js";
import { type Path, YamlFile } from "../yaml/yaml-file.js";
import { fillReferences, pastingParts } from "./references.js";
import { MAX_STEPS, type ScenarioEntry, type StepEntry, scenarioSchema } from "./scenario-schema.js";

const KINDS = ["call", "approve", "reconcile", "release", "redefine", "accept", "wait", "read"] as const;
const CALL_KEYS = ["args", "as", "result", "reply", "expect", "retry", "fault", "tamper", "harmful"] as const;

export interface ScenarioStep extends StepEntry {
  path: Path;
}

export interface Scenario extends Omit<ScenarioEntry, "turns" | "config" | "agent"> {
  name: string;
  title: string;
  yaml: YamlFile;
  configFile: string;
  /** Set if the calls are those of a coding agent, which works in this folder. */
  agent?: { folder: string };
  turns: { user?: string; path: Path; steps: ScenarioStep[] }[];
}

/** Reads a scenario. Throws an InputError that places each mistake. */
export function loadScenario(file: string, read: ReadText = readText): Scenario {
  const yaml = new YamlFile(resolve(file), read(resolve(file)));
  const { config, agent: given, ...entry } = validate(yaml, scenarioSchema);
  const turns = entry.turns.map(({ user, steps }, turn) => ({
    user,
    path: ["turns", turn],
    steps: steps.map((step, index) => ({ ...step, path: ["turns", turn, "steps", index] })),
  }));

  const steps = stepsOf({ turns });
  if (steps.length > MAX_STEPS)
    throwIfErrors([
      yaml.problem(["turns"], `The scenario has more than the limit of ${MAX_STEPS} steps.`, { part: "key" }),
    ]);
  const problems = [...steps.flatMap((step) => kindProblems(step, yaml)), ...nameProblems(steps, yaml)];

  const folder = dirname(yaml.file);
  const isAgents = given !== undefined;
  const [word, builtIn] = isAgents ? ["presets", PRESETS] : ["demo", DEMO_CONFIG];
  const found = config === undefined ? findConfig(folder) : config === word ? builtIn : resolve(folder, config);
  const configFile = found === DEMO_CONFIG ? builtIn : found;
  if (!existsSync(configFile)) {
    const cause =
      isAgents && config === "demo" ? "The demo does not apply to an agent." : `There is no file ${config}.`;
    problems.push(yaml.problem(["config"], `${cause} Give a path, or ${word}.`));
  }
  throwIfErrors(problems);

  const project = configFile === PRESETS ? folder : dirname(configFile);
  const agent = isAgents ? { folder: given?.folder ? resolve(folder, given.folder) : project } : undefined;

  const name = scenarioName(file);
  return { ...entry, name, title: entry.title ?? name, yaml, configFile, agent, turns };
}

function kindProblems(step: ScenarioStep, yaml: YamlFile): Problem[] {
  const atKey = (key: string, message: string): Problem => yaml.problem([...step.path, key], message, { part: "key" });
  const kinds = KINDS.filter((kind) => step[kind] !== undefined && !(kind === "approve" && step.call !== undefined));
  if (kinds.length === 0) return [yaml.problem(step.path, `A step needs one of: ${KINDS.join(", ")}.`)];
  if (kinds[1]) return [atKey(kinds[1], `A step does one thing. Give "${kinds[1]}" a step of its own.`)];
  if (step.reply && step.result !== undefined) return [atKey("reply", 'A step has "result" or "reply", not both.')];
  if (step.read && (step.read.text === undefined) === (step.read.content === undefined))
    return [atKey("read", 'A read step has either "text" or "content".')];
  if (step.finds && !step.reconcile) return [atKey("finds", '"finds" belongs to a reconcile step.')];
  if (step.call !== undefined) {
    const namesAStep = typeof step.approve === "string" && step.approve !== "ask";
    return namesAStep ? [yaml.problem([...step.path, "approve"], 'On a call, "approve" is true, false or ask.')] : [];
  }
  if (typeof step.approve === "boolean")
    return [atKey("approve", 'On its own, "approve" names the earlier step to approve.')];
  return CALL_KEYS.filter((key) => step[key] !== undefined).map((key) =>
    atKey(key, `"${key}" belongs to a call step.`),
  );
}

function nameProblems(steps: readonly ScenarioStep[], yaml: YamlFile): Problem[] {
  const problems: Problem[] = [];
  const names = new Set<string>();
  const need = (name: string | undefined, path: Path, word?: Word): null => {
    if (name === undefined || names.has(name)) return null;
    const advice = names.size > 0 ? suggest(name, [...names]) : 'Name one with "as".';
    problems.push(
      yaml.problem(path, `No earlier step is named "${name}". ${advice}`, { word, replacement: nearest(name, names) }),
    );
    return null;
  };
  for (const step of steps) {
    const { path, tamper } = step;
    for (const key of ["retry", "reconcile", "release"] as const) need(step[key], [...path, key]);
    if (step.call === undefined && typeof step.approve === "string") need(step.approve, [...path, "approve"]);
    need(tamper?.attestationFrom, [...path, "tamper", "attestationFrom"]);
    fillReferences(pastingParts(step), path, (reference) => need(reference.step, reference.path, reference.words[0]));
    if (step.as !== undefined) names.add(step.as);
  }
  return problems;
}

export function stepsOf({ turns }: Pick<Scenario, "turns">): ScenarioStep[] {
  return turns.flatMap(({ steps }) => steps);
}

export function hasExpectations(scenario: Scenario): boolean {
  return scenario.expect !== undefined || stepsOf(scenario).some(({ expect, finds }) => expect ?? finds);
}

/** A step in a few words. */
export function stepLabel({ call, wait, reconcile, release, approve, redefine, accept, read }: ScenarioStep): string {
  const acts = { reconcile, release, redefine: redefine?.tool, accept, approve, read: read?.source };
  const [verb, object] = Object.entries(acts).find(([, given]) => given !== undefined) ?? ["wait", `${wait} s`];
  return call ?? `${verb} ${object}`;
}
