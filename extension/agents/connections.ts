import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { Connection } from "../../sandbox/agents/connect/connected.js";
import { AGENT_TITLES, HOOK_FILES } from "../../sandbox/agents/names.js";
import { plainText, showError } from "../notify.js";
import { watchFiles } from "../workspace.js";
import { currentProject } from "./project.js";

/** Which agents have Gatehouse's hooks in this project. */
export class Connections implements vscode.Disposable {
  readonly #extensionFolder: string;
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onChange = this.#changed.event;
  readonly #listeners = vscode.Disposable.from(
    watchFiles(`**/{${Object.values(HOOK_FILES).join(",")}}`, () => void this.refresh().catch(showError)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.mend().catch(showError)),
  );
  #all: Connection[] = [];

  constructor(extensionFolder: string) {
    this.#extensionFolder = extensionFolder;
  }

  get all(): readonly Connection[] {
    return this.#all;
  }

  async refresh(): Promise<readonly Connection[]> {
    const project = currentProject();
    const hasHooks = project !== null && Object.values(HOOK_FILES).some((file) => existsSync(join(project, file)));
    this.#all = hasHooks ? (await import("../../sandbox/agents/connect/connected.js")).connectedAgents(project) : [];
    this.#changed.fire();
    return this.#all;
  }

  /** Brings hooks that an editor wrote up to this version, and follows an editor whose own program has moved. */
  async mend(): Promise<void> {
    const project = currentProject();
    if ((await this.refresh()).length === 0 || project === null || !vscode.workspace.isTrusted) return;
    const { installLauncher, launcherFile } = await import("./launcher.js");
    if (!this.#all.some(({ script }) => script === launcherFile())) return;
    const launch = await installLauncher(this.#extensionFolder);
    const { connectAgent } = await import("../../sandbox/agents/connect/connect.js");
    for (const { agent, mode, script, isStale } of await this.refresh()) {
      if (!isStale || script !== launch.script) continue;
      const { todo } = connectAgent(project, agent, { launch, mode });
      const told = `The editor has moved, so the hooks of ${AGENT_TITLES[agent]} in ${HOOK_FILES[agent]} were updated.`;
      // With no button, the editor would cut it to one line.
      void vscode.window.showInformationMessage(plainText([told, ...todo].join(" ")), "OK");
    }
    await this.refresh();
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}
