// Finds configuration and scenario files.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { packageFile } from "../package-files.js";
import { InputError, startOf } from "../yaml/problem.js";

export const DEMO_CONFIG = packageFile("sandbox/demo/gatehouse.yaml");
export const PRESETS = packageFile("sandbox/presets/gatehouse.yaml");
export const BUILT_IN_SCENARIOS = packageFile("sandbox/demo/scenarios");

const SCENARIO_ENDING = /\.scenario\.ya?ml$/i;
const MAX_FOLDERS = 20_000;

/** The nearest gatehouse.yaml in or above the folder, else the demo. */
export function findConfig(folder: string): string {
  for (let current = resolve(folder); ; current = dirname(current)) {
    const [found, rival] = ["gatehouse.yaml", "gatehouse.yml"]
      .map((name) => join(current, name))
      .filter((file) => existsSync(file));
    if (rival)
      throw new InputError([
        {
          ...startOf(rival),
          severity: "error",
          message: "A gatehouse.yaml stands beside this file. Remove one of the two.",
        },
      ]);
    if (found) return found;
    if (dirname(current) === current) return DEMO_CONFIG;
  }
}

export function isScenarioFile(file: string): boolean {
  return SCENARIO_ENDING.test(file);
}

export function isConfigFile(file: string): boolean {
  return /(?:^|[.\-_])gatehouse\.ya?ml$/i.test(basename(file));
}

export function scenarioName(file: string): string {
  return basename(file).replace(/(?:\.scenario)?\.ya?ml$/i, "");
}

/** Scenario files in and below the folder, except in hidden folders and node_modules. */
export function findScenarios(root: string): string[] {
  const files: string[] = [];
  const folders = [resolve(root)];
  for (const [index, folder] of folders.entries()) {
    if (index === MAX_FOLDERS)
      throw new InputError(
        `There are over ${MAX_FOLDERS} folders to search in ${root}. Name the folder that holds the scenarios.`,
      );
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      if (entry.isDirectory()) folders.push(path);
      else if (isScenarioFile(entry.name)) files.push(path);
    }
  }
  return files.toSorted();
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A folder that may not be read holds none of this user's scenarios.
    return [];
  }
}
