import { type Config, loadConfig } from "../config/config.js";
import { KnownTools, providedTools } from "../config/known-tools.js";
import { lintConfig } from "../config/lint-config.js";
import { withModules } from "../config/modules.js";
import { InputError, type Problem, throwIfErrors } from "../config/problem.js";
import { readText } from "../config/read-text.js";

export interface OpenedConfig {
  config: Config;
  tools: KnownTools;
  /** Those that stop nothing: each is unwise, or ends in a denial that explains it. */
  problems: Problem[];
}

/**
 * Loads a configuration and runs its modules, but starts no server.
 * Throws an InputError for a mistake that the gate cannot safely run with.
 */
export async function openConfig(file: string, { trusted = true, read = readText } = {}): Promise<OpenedConfig> {
  const written = loadConfig(file, read);
  const code = (["modules", "servers"] as const).find((key) => written[key].length > 0);
  if (!trusted && code) {
    const message = `${code === "modules" ? "Modules" : "Servers"} are code, and are not run until you trust this workspace.`;
    throw new InputError([written.yaml.problem([code], message, { part: "key" })]);
  }
  const config = await withModules(written);
  const tools = new KnownTools(config, providedTools(config), config.servers.length === 0);
  const problems = lintConfig(config, tools);
  throwIfErrors(problems.filter((problem) => problem.opensGateFor !== undefined));
  return { config, tools, problems };
}
