import * as vscode from "vscode";
import { scenarioName } from "../../sandbox/config/locate.js";
import { showError } from "../notify.js";
import type { FromWorkshop, Stage, ToWorkshop } from "../panel/workshop/messages.js";
import type { Sandbox } from "../sandbox.js";
import { listScenarios } from "../scenarios.js";
import { loadPage } from "../views/page.js";
import { SCENARIO_GLOB, openPlace, watchFiles } from "../workspace.js";
import { Director } from "./director.js";
import { fromWorkshopSchema } from "./from-workshop.js";

const TITLE = "Gatehouse Workshop";
/** One save is told by the editor, the disk and the sandbox. */
const SETTLE_MS = 200;

/** The workshop's editor tab. While it is hidden its page is gone, and the director's stage rebuilds it. */
export class WorkshopTab {
  readonly director: Director;
  readonly #panel: vscode.WebviewPanel;
  #isListening = false;
  #awaitedShow: ToWorkshop | undefined;
  #refreshTimer: NodeJS.Timeout | undefined;

  constructor(extensionUri: vscode.Uri, sandbox: Sandbox, onClose: () => void) {
    this.director = new Director(
      {
        scenarios: () => this.#choices(),
        lesson: (file, setup) => sandbox.request("lesson", { file, setup }, null),
        lockTable: (file) => sandbox.request("lockTable", { files: [file] }, null),
      },
      (stage) => this.#post({ type: "stage", stage }),
    );
    const panel = (this.#panel = vscode.window.createWebviewPanel(
      "gatehouse.workshop",
      TITLE,
      vscode.ViewColumn.Active,
    ));
    panel.iconPath = vscode.Uri.joinPath(extensionUri, "extension/media/icon.png");
    loadPage(panel.webview, extensionUri, TITLE, "workshop");

    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage(async (message: unknown) => {
        try {
          await this.#handle(fromWorkshopSchema.parse(message));
        } catch (error) {
          showError(error);
        }
      }),
      panel.onDidChangeViewState(() => (this.#isListening &&= panel.visible)),
      watchFiles(SCENARIO_GLOB, () => this.#refreshSoon()),
      sandbox.on("config", () => this.#refreshSoon()),
      // Also for the files that no watcher sees: those outside the workspace, and those that a configuration extends.
      vscode.workspace.onDidSaveTextDocument(({ fileName }) => /\.ya?ml$/.test(fileName) && this.#refreshSoon()),
    );
    panel.onDidDispose(() => {
      this.#isListening = false;
      clearTimeout(this.#refreshTimer);
      listeners.dispose();
      onClose();
    });
  }

  async show(file: string, presenting: boolean): Promise<void> {
    this.#awaitedShow = { type: "show", presenting };
    this.#sendAwaitedShow();
    const opening = this.director.open(file);
    // A slide's type grows with the room that it has.
    if (presenting)
      for (const part of ["closeSidebar", "closePanel"])
        await vscode.commands.executeCommand(`workbench.action.${part}`);
    this.#panel.reveal();
    await opening;
  }

  async #handle(message: FromWorkshop): Promise<unknown> {
    const { director } = this;
    switch (message.type) {
      case "ready":
        this.#isListening = true;
        this.#sendAwaitedShow();
        return this.#post({ type: "stage", stage: director.stage });
      case "choose":
        return director.stage.scenarios.some(({ id }) => id === message.id) && director.open(message.id);
      case "flip":
        // It completes a step of the walkthrough.
        void vscode.commands.executeCommand("setContext", "gatehouse.hasFlippedSwitch", true);
        return director.flip(message.name);
      case "edit":
        return director.edit(message.edits);
      case "reset":
        return director.reset();
      case "loadLocks":
        return director.loadLocks();
      case "present":
        return vscode.commands.executeCommand("gatehouse.present");
      case "export":
        return vscode.commands.executeCommand("gatehouse.exportReport");
      case "copy":
        return vscode.env.clipboard.writeText(message.text);
      case "open":
        return openPlace(message.place);
    }
  }

  async #choices(): Promise<Stage["scenarios"]> {
    const listed = (await listScenarios()).map(({ file, title, builtIn }) => ({
      id: file,
      title,
      group: builtIn ? "Built in" : "Workspace",
    }));
    const { opened } = this.director.stage;
    if (listed.some(({ id }) => id === opened)) return listed;
    return [{ id: opened, title: scenarioName(opened), group: null }, ...listed];
  }

  #refreshSoon(): void {
    clearTimeout(this.#refreshTimer);
    this.#refreshTimer = setTimeout(() => void this.director.refresh().catch(showError), SETTLE_MS);
  }

  #sendAwaitedShow(): void {
    if (!this.#isListening || !this.#awaitedShow) return;
    this.#post(this.#awaitedShow);
    this.#awaitedShow = undefined;
  }

  #post(message: ToWorkshop): void {
    if (this.#isListening) void this.#panel.webview.postMessage(message);
  }
}
