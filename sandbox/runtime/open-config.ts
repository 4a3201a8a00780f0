import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Config, loadConfig } from "../config/config.js";
import { KnownTools, providedTools } from "../config/known-tools.js";
import { lintConfig } from "../config/lint-config.js";
import { InputError, type Problem, throwIfErrors } from "../yaml/problem.js";
import { readText } from "../yaml/read-text.js";
import { withModules } from "./modules/load-modules.js";
import type { ModuleListeners } from "./modules/run-module.js";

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
export async function openConfig(
  file: string,
  { trusted = true, ...listeners }: ModuleListeners & { trusted?: boolean } = {},
): Promise<OpenedConfig> {
  const written = readConfig(file, listeners.uses);
  const code = (["modules", "servers"] as const).find((key) => written[key].length > 0);
  if (!trusted && code) {
    const message = `${code === "modules" ? "Modules" : "Servers"} are code, and are not run until you trust this workspace.`;
    throw new InputError([written.yaml.problem([code], message, { part: "key" })]);
  }
  const opened = linted(await withModules(written, listeners));
  throwIfErrors(opened.problems.filter((problem) => problem.opensGateFor !== undefined));
  return opened;
}

/** Loads a configuration and runs nothing. `uses` gets each file that it names, whether or not that is there. */
export function readConfig(file: string, uses: ModuleListeners["uses"]): Config {
  uses?.(resolve(file));
  return loadConfig(file, readText, (named) => {
    uses?.(named);
    return existsSync(named);
  });
}

/** With what can be said of it before any server has answered. */
export function linted(config: Config): OpenedConfig {
  const tools = new KnownTools(config, providedTools(config), config.servers.length === 0);
  return { config, tools, problems: lintConfig(config, tools) };
}
