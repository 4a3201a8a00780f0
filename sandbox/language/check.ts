// All that is wrong with one file, without running anything. `gatehouse check` and the editor both ask here.
import { type Config, loadConfig } from "../config/config.js";
import { KnownTools, type ProvidedTool } from "../config/known-tools.js";
import { lintConfig } from "../config/lint-config.js";
import { lintScenario } from "../scenario/lint-scenario.js";
import { loadScenario } from "../scenario/scenario.js";
import { type Problem, problemsOf } from "../yaml/problem.js";
import { type ReadText, readText } from "../yaml/read-text.js";

export interface CheckOptions {
  read?: ReadText;
  /** What the configuration's modules and servers provide, if that is known. */
  provided?: (config: Config) => readonly ProvidedTool[] | undefined;
}

export function checkConfig(file: string, { read = readText, provided }: CheckOptions = {}): Problem[] {
  return problemsOf(() => {
    const config = loadConfig(file, read);
    return lintConfig(config, new KnownTools(config, provided?.(config)));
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
      return lintScenario(scenario, new KnownTools(config, provided?.(config)));
    });
    return problems.filter((problem) => problem.file === scenario.yaml.file);
  });
}
