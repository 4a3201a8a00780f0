import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  BUILT_IN_SCENARIOS,
  DEMO_CONFIG,
  findConfig,
  findScenarios,
  isConfigFile,
  scenarioName,
} from "../config/locate.js";
import { nearest } from "../util/nearest.js";
import { InputError, shortPath } from "../yaml/problem.js";

export const FIRST_STORY = "poisoned-meeting";

export function builtInScenarios(): string[] {
  const isFirst = (file: string): number => Number(scenarioName(file) === FIRST_STORY);
  return findScenarios(BUILT_IN_SCENARIOS).toSorted((a, b) => isFirst(b) - isFirst(a));
}

/** The scenarios under the folder of the nearest configuration, or else under this folder. */
export function workspaceScenarios(folder: string): string[] {
  const config = findConfig(folder);
  const builtIn = new Set(builtInScenarios());
  return findScenarios(config === DEMO_CONFIG ? folder : dirname(config)).filter((file) => !builtIn.has(file));
}

/** The files that names, files and folders stand for. With none: the workspace's scenarios, else the built-in ones. */
export function selectScenarios(wanted: readonly string[], folder: string): string[] {
  if (wanted.length > 0) return [...new Set(wanted.flatMap((one) => select(one, folder)))];
  // A folder below with a configuration of its own is another workspace.
  const config = findConfig(folder);
  const own = workspaceScenarios(folder).filter((file) => findConfig(dirname(file)) === config);
  return own.length > 0 ? own : builtInScenarios();
}

function select(wanted: string, folder: string): string[] {
  const path = resolve(folder, wanted);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() && isConfigFile(path))
    throw new InputError(`${wanted} is a configuration, not a scenario. Give it with --config.`);
  if (stats?.isFile()) return [path];
  if (stats?.isDirectory()) {
    const found = findScenarios(path);
    if (found.length === 0) throw new InputError(`There is no *.scenario.yaml file in ${wanted}.`);
    return found;
  }

  const groups = [workspaceScenarios(folder), builtInScenarios()];
  const named =
    groups.map((files) => files.filter((file) => scenarioName(file) === wanted)).find((files) => files.length > 0) ??
    [];
  if (named.length === 1) return named;
  if (named.length > 1)
    throw new InputError(
      `Several scenarios are named "${wanted}". Give one of these paths: ${named.map(shortPath).join(", ")}.`,
    );
  const meant = nearest(wanted, groups.flat().map(scenarioName));
  throw new InputError(
    `There is no scenario, file or folder "${wanted}". ${meant ? `Did you mean "${meant}"?` : "List the scenarios with: gatehouse replay --list"}`,
  );
}
