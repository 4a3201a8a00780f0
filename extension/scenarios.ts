import * as vscode from "vscode";
import { scenarioName } from "../sandbox/config/locate.js";
import { unlessBroken } from "../sandbox/config/problem.js";
import { loadScenario } from "../sandbox/config/scenario.js";
import { messageOf } from "../sandbox/intent/text.js";
import { builtInScenarios } from "../sandbox/replay/select.js";
import { SCENARIO_GLOB } from "./workspace.js";

export interface ListedScenario {
  file: string;
  name: string;
  title: string;
  builtIn: boolean;
  /** The presenter's note, or what is wrong with the file. */
  about: string;
  broken: boolean;
}

/** The workspace's scenarios, then the built-in ones. */
export async function listScenarios(): Promise<ListedScenario[]> {
  const builtIn = builtInScenarios();
  const found = vscode.workspace.workspaceFolders
    ? await vscode.workspace.findFiles(SCENARIO_GLOB, "**/node_modules/**")
    : [];
  const own = found.map((uri) => uri.fsPath).filter((file) => !builtIn.includes(file));
  return [...own.toSorted().map((file) => describe(file, false)), ...builtIn.map((file) => describe(file, true))];
}

function describe(file: string, builtIn: boolean): ListedScenario {
  const name = scenarioName(file);
  try {
    const { title, say = "" } = loadScenario(file);
    return { file, name, title, builtIn, about: say, broken: false };
  } catch (error) {
    return { file, name, title: name, builtIn, about: messageOf(error), broken: true };
  }
}

/** Whether a replay of it cannot fail for what the gate decides. A broken file is not such a one. */
export function expectsNothing(file: string): boolean {
  const scenario = unlessBroken(() => loadScenario(file));
  const steps = scenario?.turns.flatMap((turn) => turn.steps);
  return steps !== undefined && !scenario?.expect && !steps.some(({ expect, finds }) => expect ?? finds);
}
