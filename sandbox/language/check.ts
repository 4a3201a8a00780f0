// All that is wrong with one file, without running anything. `gatehouse check` and the editor both ask here.
import { type Config, loadConfig } from "../config/config.js";
import { KnownTools, type ProvidedTool } from "../config/known-tools.js";
import { lintConfig } from "../config/lint-config.js";
import { lintReturnsByResults } from "../config/lint-returns.js";
import type { ResultPaths } from "../config/result-paths.js";
import { lintScenario } from "../scenario/lint-scenario.js";
import { loadScenario } from "../scenario/scenario.js";
import { type Problem, problemsOf } from "../yaml/problem.js";
import { type ReadText, readText } from "../yaml/read-text.js";

export interface CheckOptions {
  read?: ReadText;
  /** What the configuration's modules and servers provide, if that is known. */
  provided?: (config: Config) => readonly ProvidedTool[] | undefined;
  /** What its tools have returned, if that is known. */
  results?: (config: Config) => ResultPaths | undefined;
}

export function checkConfig(file: string, { read = readText, provided, results }: CheckOptions = {}): Problem[] {
  return problemsOf(() => {
    const config = loadConfig(file, read);
    const tools = new KnownTools(config, provided?.(config));
    return [...lintConfig(config, tools), ...lintReturnsByResults(config, tools, results?.(config) ?? new Map())];
  });
}

/** The scenario's own problems. Those of its configuration are that file's to report. */
export function checkScenario(
  file: string,
  { read = readText, provided, configFile }: CheckOptions & { configFile?: string } = {},
): Problem[] {
  return problemsOf(() => {
    const scenario = loadScenario(file, read);
    const problems = problemsOf(() => {
      const config = loadConfig(configFile ?? scenario.configFile, read);
      return lintScenario(scenario, new KnownTools(config, provided?.(config)), config);
    });
    return problems.filter((problem) => problem.file === scenario.yaml.file);
  });
}
