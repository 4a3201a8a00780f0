import { type Config, loadConfig } from "../config/config.js";
import { KnownTools, providedTools } from "../config/known-tools.js";
import { lintConfig } from "../config/lint-config.js";
import { withModules } from "../config/modules.js";
import { InputError, type Problem, throwIfErrors } from "../config/problem.js";

export interface OpenedConfig {
  config: Config;
  tools: KnownTools;
  /** Those that stop nothing: each is unwise, or ends in a denial that explains it. */
  problems: Problem[];
}

/** Loads a configuration and runs its modules. Throws an InputError for a mistake that the gate cannot safely run with. */
export async function openConfig(file: string, { trusted = true } = {}): Promise<OpenedConfig> {
  const written = loadConfig(file);
  if (!trusted && written.modules.length > 0) {
    throw new InputError([
      written.yaml.problem(["modules"], "Modules are code, and are not run until you trust this workspace.", {
        part: "key",
      }),
    ]);
  }
  const config = await withModules(written);
  const tools = new KnownTools(config, providedTools(config));
  const problems = lintConfig(config, tools);
  throwIfErrors(problems.filter((problem) => problem.opensGate));
  return { config, tools, problems };
}
