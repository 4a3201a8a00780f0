// Which configurations and scenarios the open files belong to, and all that is wrong with those.
import { dirname } from "node:path";
import { DEMO_CONFIG, findConfig, isConfigFile, isScenarioFile } from "../config/locate.js";
import { loadScenario } from "../scenario/scenario.js";
import { problemsOf, type Problem } from "../yaml/problem.js";
import { type ReadText, readText } from "../yaml/read-text.js";
import { type CheckOptions, checkConfig, checkScenario } from "./check.js";

export interface Survey {
  problems: Problem[];
  /** For each scenario and each layer of a configuration: the configuration that gives it its meaning. */
  configOf: Map<string, string>;
}

/** `main` is the workspace's configuration. Like the nearest one, it is checked only if an open file belongs to it. */
export function survey(open: readonly string[], main: string | undefined, options: CheckOptions = {}): Survey {
  const problems: Problem[] = [];
  const configOf = new Map<string, string>();
  const scenarios = open.filter(isScenarioFile);
  const others = open.filter((file) => !isScenarioFile(file));
  for (const file of scenarios) {
    problems.push(...checkScenario(file, options));
    problemsOf(() => (configOf.set(file, loadScenario(file, options.read).configFile), []));
  }

  const used = new Set(configOf.values());
  const nearby = others.flatMap((file) => {
    const found: string[] = [];
    const rivals = problemsOf(() => (found.push(findConfig(dirname(file))), []));
    if (isConfigFile(file)) problems.push(...rivals);
    return found;
  });
  const check = (config: string): void => {
    const layers: string[] = [];
    const read: ReadText = (file) => (layers.push(file), (options.read ?? readText)(file));
    const found = checkConfig(config, { ...options, read });
    if (!used.has(config) && !layers.some((file) => others.includes(file))) return;
    problems.push(...found);
    for (const file of layers) if (file === config || !configOf.has(file)) configOf.set(file, config);
  };
  for (const config of new Set([...(main ? [main] : []), ...used, ...nearby]))
    if (config !== DEMO_CONFIG) check(config);
  // A file that is extended is only a part, and would seem to lack what the extending file gives.
  for (const file of others) if (isConfigFile(file) && !configOf.has(file)) check(file);
  return { problems: distinct(problems), configOf };
}

export function distinct(problems: readonly Problem[]): Problem[] {
  return [...new Map(problems.map((problem) => [identityOf(problem), problem])).values()];
}

export function identityOf({ file, line, column, message }: Problem): string {
  return JSON.stringify([file, line, column, message]);
}
