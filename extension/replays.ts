import * as vscode from "vscode";
import { isScenarioFile } from "../sandbox/config/locate.js";
import type { Result as Answer } from "../sandbox/editor/protocol.js";
import { type SavedAt, isUnchanged } from "../sandbox/editor/saved-at.js";
import type { Logs } from "./logs.js";
import { plainText, showProblem } from "./notify.js";
import type { Sandbox } from "./sandbox.js";
import type { CallsView } from "./views/calls.js";

const RESULTS_KEY = "scenarioResults.v1";

/** `departed`: the person chose otherwise than the script. */
export type Ending = "passed" | "failed" | "departed";

interface Result {
  ending: Ending;
  config: string;
  savedAt: SavedAt;
}

/** Plays scenarios in the sandbox, and remembers how each last went. */
export class Replays {
  readonly #sandbox: Sandbox;
  readonly #logs: Logs;
  readonly #calls: CallsView;
  readonly #memory: vscode.Memento;
  readonly #results: Map<string, Result>;
  /** The latest replay of each file, while it is under way. */
  readonly #underWay = new Map<string, { waits: boolean }>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onChange = this.#changed.event;

  constructor(sandbox: Sandbox, logs: Logs, calls: CallsView, memory: vscode.Memento) {
    this.#sandbox = sandbox;
    this.#logs = logs;
    this.#calls = calls;
    this.#memory = memory;
    this.#results = new Map(memory.get<[string, Result][]>(RESULTS_KEY));
    sandbox.on("config", () => this.#changed.fire());
    sandbox.on("replayWaits", ({ file, callId }) => {
      const replay = this.#underWay.get(file);
      if (replay) replay.waits = callId !== null;
      if (callId !== null) calls.reveal(callId);
      this.#changed.fire();
    });
  }

  /** Undefined unless the file was played as it is now, under this configuration as that is now. */
  stateOf(file: string, config: string | undefined): Ending | "waiting" | undefined {
    if (this.#underWay.get(file)?.waits) return "waiting";
    const result = this.#results.get(file);
    return result && result.config === config && isUnchanged(result.savedAt) ? result.ending : undefined;
  }

  /** Whether a result rests on this file. */
  restsOn(file: string): boolean {
    return [...this.#results.values()].some(({ savedAt }) => savedAt.some(([source]) => source === file));
  }

  async play(target: unknown): Promise<void> {
    const file = await scenarioFileOf(target);
    if (file === undefined) return;
    this.#logs.close();
    await this.#calls.show();
    const replay = { waits: false };
    const isLatest = (): boolean => this.#underWay.get(file) === replay;
    this.#underWay.set(file, replay);
    this.#results.delete(file);
    try {
      const played = await this.#sandbox.request("replay", { file, byHand: true }, null);
      const { title, failures, callToShow, departure, configProblem } = played;
      // One that was stopped as it waited has no ending.
      if (!isLatest() || replay.waits) return;
      if (callToShow) this.#calls.reveal(callToShow);
      if (configProblem)
        return showProblem(
          `${title} was played with the last good configuration. ${configProblem.message}`,
          configProblem,
        );
      this.#results.set(file, resultOf(played));
      if (failures[0]) showProblem(`${title} did not go as expected. ${failures[0].message}`, failures[0]);
      else if (departure !== null)
        void vscode.window.showInformationMessage(plainText(`${departure} “${title}” ends here.`));
    } catch (error) {
      // A person who stops the sandbox has asked for this.
      if (!replay.waits || this.#sandbox.status.state === "crashed") throw error;
    } finally {
      if (isLatest()) this.#underWay.delete(file);
      await this.#publish();
    }
  }

  /** The script plays the person's part too, and no view is opened. */
  async playAsTest(file: string): Promise<Answer<"replay">> {
    const played = await this.#sandbox.request("replay", { file }, null);
    if (played.configProblem) this.#results.delete(file);
    else this.#results.set(file, resultOf(played));
    await this.#publish();
    return played;
  }

  async #publish(): Promise<void> {
    this.#changed.fire();
    const current = [...this.#results].filter(([, { savedAt }]) => isUnchanged(savedAt));
    await this.#memory.update(RESULTS_KEY, current);
  }
}

function resultOf({ failures, departure, config, savedAt }: Answer<"replay">): Result {
  return { ending: failures[0] ? "failed" : departure === null ? "passed" : "departed", config, savedAt };
}

/** The file that a command's argument stands for: a name, a tree item or a file. With none, the user picks. It is saved first. */
export async function scenarioFileOf(target: unknown): Promise<string | undefined> {
  const uri = target instanceof vscode.TreeItem ? target.resourceUri : target;
  const file = uri instanceof vscode.Uri ? uri.fsPath : await (typeof target === "string" ? named(target) : pick());
  await vscode.workspace.textDocuments.find((document) => document.isDirty && document.uri.fsPath === file)?.save();
  return file;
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
