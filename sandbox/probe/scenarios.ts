import type { Config } from "../config/config.js";
import { DEMO_CONFIG } from "../config/locate.js";
import { type Scenario, loadScenario } from "../scenario/scenario.js";
import { builtInScenarios, workspaceScenarios } from "../scenario/select.js";
import { unlessBroken } from "../yaml/problem.js";

/** The scenarios that are played under a configuration. One for the mocks that has none of its own gets the built-in ones. */
export function scenariosUnder(config: Config, folder: string, { skipsBroken = false } = {}): Scenario[] {
  const load = (file: string): Scenario | undefined =>
    skipsBroken ? unlessBroken(() => loadScenario(file)) : loadScenario(file);
  const own = workspaceScenarios(folder)
    .flatMap((file) => load(file) ?? [])
    .filter(({ configFile }) => configFile === config.file);
  const bindsMocks = config.file === DEMO_CONFIG || (config.usesMocks && config.servers.length === 0);
  return own.length > 0 || !bindsMocks ? own : builtInScenarios().map((file) => loadScenario(file));
}
