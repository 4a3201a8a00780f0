import { statSync } from "node:fs";
import * as vscode from "vscode";
import { isScenarioFile } from "../sandbox/config/locate.js";
import type { Logs } from "./logs.js";
import { plainText, showProblem } from "./notify.js";
import type { Sandbox } from "./sandbox.js";
import type { CallsView } from "./views/calls.js";

/** Plays scenarios in the sandbox, and remembers how each last went. */
export class Replays {
  readonly #sandbox: Sandbox;
  readonly #logs: Logs;
  readonly #calls: CallsView;
  readonly #results = new Map<string, { passed: boolean; savedAt: number | undefined }>();
  readonly #played = new vscode.EventEmitter<void>();
  readonly onPlayed = this.#played.event;

  constructor(sandbox: Sandbox, logs: Logs, calls: CallsView) {
    this.#sandbox = sandbox;
    this.#logs = logs;
    this.#calls = calls;
    sandbox.on("config", () => {
      this.#results.clear();
      this.#played.fire();
    });
  }

  /** Undefined unless the file was played as it is now. */
  passed(file: string): boolean | undefined {
    const result = this.#results.get(file);
    return result && result.savedAt === savedAtOf(file) ? result.passed : undefined;
  }

  async play(target: unknown): Promise<void> {
    const file = await scenarioFileOf(target);
    if (file === undefined) return;
    this.#logs.close();
    await this.#calls.show();
    const savedAt = savedAtOf(file);
    const { title, failures, callToShow, configProblem } = await this.#sandbox.request("replay", { file }, null);
    if (callToShow) this.#calls.reveal(callToShow);
    this.#results.set(file, { passed: failures.length === 0, savedAt });
    this.#played.fire();
    if (configProblem)
      showProblem(`${title} was played with the last good configuration. ${configProblem.message}`, configProblem);
    else if (failures[0]) showProblem(`${title} did not go as expected. ${failures[0].message}`, failures[0]);
  }
}

/** The file that a command's argument stands for: a name, a tree item or a file. With none, the user picks. It is saved first. */
export async function scenarioFileOf(target: unknown): Promise<string | undefined> {
  const uri = target instanceof vscode.TreeItem ? target.resourceUri : target;
  const file = uri instanceof vscode.Uri ? uri.fsPath : await (typeof target === "string" ? named(target) : pick());
  await vscode.workspace.textDocuments.find((document) => document.isDirty && document.uri.fsPath === file)?.save();
  return file;
}

function savedAtOf(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs;
}

async function named(name: string): Promise<string> {
  const { listScenarios } = await import("./scenarios.js");
  const file = (await listScenarios()).find((scenario) => scenario.name === name || scenario.file === name)?.file;
  if (file === undefined) throw new Error(`There is no scenario named "${name}".`);
  return file;
}

async function pick(): Promise<string | undefined> {
  const { listScenarios } = await import("./scenarios.js");
  const open = vscode.window.activeTextEditor?.document.uri.fsPath ?? "";
  const isOpen = (file: string): number => Number(file === open && isScenarioFile(open));
  const items = (await listScenarios())
    .toSorted((a, b) => isOpen(b.file) - isOpen(a.file))
    .map(({ file, name, title, builtIn }) => ({
      file,
      label: plainText(title),
      description: `${plainText(name)}${builtIn ? " · built in" : ""}`,
    }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which scenario?", matchOnDescription: true }))?.file;
}
