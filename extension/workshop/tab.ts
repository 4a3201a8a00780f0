import * as vscode from "vscode";
import * as z from "zod";
import { scenarioName } from "../../sandbox/config/locate.js";
import { setupSchema } from "../../sandbox/workshop/lesson.js";
import { showError } from "../notify.js";
import type { FromWorkshop, WorkshopState, ToWorkshop } from "../panel/workshop/messages.js";
import type { Sandbox } from "../sandbox.js";
import { watchScenarios } from "../scenario-watcher.js";
import { listScenarios } from "../scenarios.js";
import { loadPage } from "../views/page.js";
import { openPlace } from "../workspace.js";
import { Director } from "./director.js";
import { fromWorkshopSchema } from "./from-workshop.js";
import type { WholeWindow } from "./whole-window.js";

const KEPT_AS = "workshop";
const keptSchema = z.object({ opened: z.string(), setup: setupSchema });
/** One save is told by the editor, the disk and the sandbox. */
const SETTLE_MS = 200;

/** The workshop's editor tab. While it is hidden its page is gone, and the director's state rebuilds it. */
export class WorkshopTab {
  readonly director: Director;
  readonly #panel: vscode.WebviewPanel;
  readonly #kept: vscode.Memento;
  readonly #window: WholeWindow;
  #isListening = false;
  #awaitedShow: ToWorkshop | undefined;
  #refreshTimer: NodeJS.Timeout | undefined;

  constructor(
    panel: vscode.WebviewPanel,
    { extensionUri, workspaceState }: vscode.ExtensionContext,
    sandbox: Sandbox,
    window: WholeWindow,
    onClose: () => void,
  ) {
    this.#panel = panel;
    this.#kept = workspaceState;
    this.#window = window;
    this.director = new Director(
      {
        scenarios: () => this.#choices(),
        lesson: (file, setup) => sandbox.request("lesson", { file, setup }, null),
        checkTable: (file) => sandbox.request("checkTable", { files: [file] }, null),
      },
      (state) => {
        this.#keep();
        this.#post({ type: "state", state });
      },
    );
    panel.iconPath = vscode.Uri.joinPath(extensionUri, "extension/media/icon.png");
    loadPage(panel.webview, extensionUri, panel.title, "workshop");

    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage(async (message: unknown) => {
        try {
          await this.#handle(fromWorkshopSchema.parse(message));
        } catch (error) {
          showError(error);
        }
      }),
      panel.onDidChangeViewState(() => {
        this.#isListening &&= panel.visible;
        if (!panel.visible) window.use(false).catch(showError);
      }),
      watchScenarios(
        () => this.director.state.scenarios.map(({ id }) => id),
        () => this.#refreshSoon(),
      ),
      sandbox.on("config", () => this.#refreshSoon()),
      // Also for the files that no watcher sees: those outside the workspace, and those that a configuration extends.
      vscode.workspace.onDidSaveTextDocument(({ fileName }) => /\.ya?ml$/.test(fileName) && this.#refreshSoon()),
    );
    panel.onDidDispose(() => {
      this.#isListening = false;
      clearTimeout(this.#refreshTimer);
      this.director.cancelCheckTable();
      listeners.dispose();
      onClose();
      window.use(false).catch(showError);
    });
  }

  async show(file: string, presenting: boolean): Promise<void> {
    // First, so that the page does not start presenting the scenario before this one.
    const opening = this.director.open(file);
    this.#awaitedShow = { type: "show", presenting };
    this.#sendAwaitedShow();
    this.#panel.reveal();
    await opening;
  }

  /** After the window was reloaded. The page itself remembers its view and its slide. */
  restore(): void {
    const kept = keptSchema.safeParse(this.#kept.get(KEPT_AS)).data;
    if (!kept) return void this.#panel.dispose();
    this.director.restore(kept.opened, kept.setup).catch(showError);
  }

  #keep(): void {
    const { opened, setup } = this.director.state;
    void this.#kept.update(KEPT_AS, { opened, setup });
  }

  async #handle(message: FromWorkshop): Promise<unknown> {
    const { director } = this;
    switch (message.type) {
      case "ready":
        this.#isListening = true;
        this.#post({ type: "state", state: director.state });
        return this.#sendAwaitedShow();
      case "choose":
        return director.state.scenarios.some(({ id }) => id === message.id) && director.open(message.id);
      case "flip":
        // It completes a step of the walkthrough.
        void vscode.commands.executeCommand("setContext", "gatehouse.hasFlippedSwitch", true);
        return director.flip(message.name);
      case "edit":
        return director.edit(message.edits);
      case "reset":
        return director.reset();
      case "loadCheckTable":
        return director.loadCheckTable();
      case "cancelCheckTable":
        return director.cancelCheckTable();
      case "present":
        return vscode.commands.executeCommand("gatehouse.present");
      case "slides":
        await this.#window.use(message.areShown);
        // Zen Mode moves the focus, and the slides go by keys.
        return message.areShown && this.#isListening && this.#panel.reveal();
      case "export":
        return vscode.commands.executeCommand("gatehouse.exportReport");
      case "copy":
        return vscode.env.clipboard.writeText(message.text);
      case "open":
        return openPlace(message.place);
    }
  }

  async #choices(): Promise<WorkshopState["scenarios"]> {
    const listed = (await listScenarios()).map(({ file, name, title, builtIn }) => ({
      id: file,
      name,
      title,
      group: builtIn ? "Built in" : "Workspace",
    }));
    const { opened } = this.director.state;
    if (listed.some(({ id }) => id === opened)) return listed;
    return [{ id: opened, name: scenarioName(opened), title: scenarioName(opened), group: null }, ...listed];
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
