import * as vscode from "vscode";
import { findConfig, scenarioName } from "../sandbox/config/locate.js";
import { isBuiltIn } from "../sandbox/editor/built-in.js";
import { loadScenario, hasExpectations } from "../sandbox/scenario/scenario.js";
import { builtInScenarios } from "../sandbox/scenario/select.js";
import { messageOf } from "../sandbox/util/text.js";
import { unlessBroken } from "../sandbox/yaml/problem.js";
import { SCENARIO_GLOB, asEditorPath, positionOf, workspaceFolder } from "./workspace.js";

export interface ListedScenario {
  file: string;
  name: string;
  title: string;
  builtIn: boolean;
  /** The presenter's note, or what is wrong with the file. */
  about: string;
  broken: boolean;
  expectsNothing: boolean;
  /** Absent for a broken one. */
  configFile?: string;
}

/** The workspace's scenarios, then the built-in ones. */
export async function listScenarios(): Promise<ListedScenario[]> {
  const builtIn = builtInScenarios().map(asEditorPath);
  const found = vscode.workspace.workspaceFolders
    ? await vscode.workspace.findFiles(SCENARIO_GLOB, "**/node_modules/**")
    : [];
  const own = found.map((uri) => uri.fsPath).filter((file) => !builtIn.includes(file));
  return [...own.toSorted().map((file) => describe(file, false)), ...builtIn.map((file) => describe(file, true))];
}

function describe(file: string, builtIn: boolean): ListedScenario {
  const name = scenarioName(file);
  try {
    const scenario = loadScenario(file);
    const { title, say = "", configFile } = scenario;
    return {
      file,
      name,
      title,
      builtIn,
      about: say,
      broken: false,
      configFile,
      expectsNothing: !hasExpectations(scenario),
    };
  } catch (error) {
    return { file, name, title: name, builtIn, about: messageOf(error), broken: true, expectsNothing: false };
  }
}

/** Whether a replay of it cannot fail for what the gate decides. A broken file is not such a one. */
export function expectsNothing(file: string): boolean {
  const scenario = unlessBroken(() => loadScenario(file));
  return scenario !== undefined && !hasExpectations(scenario);
}

/** The workspace's configuration and those that these scenarios name, but for the built-in ones. */
export function ownConfigsOf(scenarios: readonly string[]): string[] {
  const folder = workspaceFolder();
  const files = [
    folder === null ? undefined : unlessBroken(() => findConfig(folder)),
    ...scenarios.map((file) => unlessBroken(() => loadScenario(file))?.configFile),
  ];
  return [...new Set(files)].filter((file) => file !== undefined).filter((file) => !isBuiltIn(file));
}

export function headOf(file: string): { title: string; start: vscode.Position } {
  try {
    const { title, yaml } = loadScenario(file);
    return { title, start: positionOf(yaml.place(["title"])) };
  } catch {
    // A broken file is still a test: running it shows what is wrong, and where.
    return { title: scenarioName(file), start: new vscode.Position(0, 0) };
  }
}
