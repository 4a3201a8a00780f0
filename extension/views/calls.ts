import * as vscode from "vscode";
import type { CallRow } from "../../sandbox/gate/row.js";
import { intentCanonical } from "../../sandbox/intent/canonical.js";
import { FIRST_STORY } from "../../sandbox/replay/select.js";
import type { History } from "../history.js";
import { showError } from "../notify.js";
import type { FromPanel, ToPanel } from "../panel/messages.js";
import type { Sandbox } from "../sandbox.js";
import { openPlace } from "../workspace.js";
import { fromPanelSchema } from "./from-panel.js";
import { loadPage } from "./page.js";

const ROWS_PER_MESSAGE = 2000;

type Host = vscode.WebviewView | vscode.WebviewPanel;

/** The Calls panel, in the side bar and in an editor tab. A hidden one is rebuilt from the history when it shows again. */
export class CallsView implements vscode.WebviewViewProvider {
  static readonly id = "gatehouse.calls";
  readonly #extensionUri: vscode.Uri;
  readonly #sandbox: Sandbox;
  readonly #history: History;
  /** Those that have said `ready` and have been visible since. */
  readonly #listening = new Set<Host>();
  #tab: vscode.WebviewPanel | undefined;
  #awaitedCall: string | undefined;

  constructor(extensionUri: vscode.Uri, sandbox: Sandbox, history: History) {
    this.#extensionUri = extensionUri;
    this.#sandbox = sandbox;
    this.#history = history;
    sandbox.onStatus((status) => this.#broadcast({ type: "status", status }));
    history.onChange((change) => {
      for (const message of change === "reset" ? [{ type: "reset" } as const] : rowMessages(change))
        this.#broadcast(message);
    });
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.#attach(view, view.onDidChangeVisibility);
  }

  openInEditor(column = vscode.ViewColumn.Active): void {
    if (this.#tab) return this.#tab.reveal();
    const tab = (this.#tab = vscode.window.createWebviewPanel(`${CallsView.id}.tab`, "Gatehouse Calls", column));
    tab.iconPath = vscode.Uri.joinPath(this.#extensionUri, "extension/media/icon.png");
    tab.onDidDispose(() => (this.#tab = undefined));
    return this.#attach(tab, tab.onDidChangeViewState);
  }

  /** Brings the panel into sight, unless it is already. */
  async show(): Promise<void> {
    if (this.#listening.size === 0)
      await vscode.commands.executeCommand(`${CallsView.id}.focus`, { preserveFocus: true });
  }

  reveal(callId: string): void {
    this.#awaitedCall = this.#listening.size === 0 ? callId : undefined;
    this.#broadcast({ type: "reveal", id: callId });
  }

  #attach(host: Host, onVisibility: vscode.Event<unknown>): void {
    const { webview } = host;
    loadPage(webview, this.#extensionUri, "Gatehouse Calls");
    onVisibility(() => host.visible || this.#listening.delete(host));
    host.onDidDispose(() => this.#listening.delete(host));
    webview.onDidReceiveMessage(async (message: unknown) => {
      try {
        await this.#handle(fromPanelSchema.parse(message), host);
      } catch (error) {
        showError(error);
      }
    });
    this.#sandbox.wake();
  }

  async #handle(message: FromPanel, host: Host): Promise<unknown> {
    switch (message.type) {
      case "ready":
        return this.#welcome(host);
      case "load": {
        const record = await this.#history.record(message.id);
        const detail = record ? { record, canonicalIntent: record.intent && intentCanonical(record.intent) } : null;
        return post(host, { type: "detail", id: message.id, detail });
      }
      case "copy":
        await vscode.env.clipboard.writeText(message.text);
        return vscode.window.setStatusBarMessage("Copied", 2000);
      case "open":
        return openPlace(message.place);
      case "command":
        return vscode.commands.executeCommand(
          `gatehouse.${message.command}`,
          message.command === "replay" ? FIRST_STORY : undefined,
        );
    }
  }

  #welcome(host: Host): void {
    this.#listening.add(host);
    post(host, { type: "reset" });
    post(host, { type: "status", status: this.#sandbox.status });
    for (const message of rowMessages(this.#history.rows())) post(host, message);
    if (this.#awaitedCall) this.reveal(this.#awaitedCall);
  }

  #broadcast(message: ToPanel): void {
    for (const host of this.#listening) post(host, message);
  }
}

function post(host: Host, message: ToPanel): void {
  void host.webview.postMessage(message);
}

function* rowMessages(rows: CallRow[]): Generator<ToPanel> {
  for (let start = 0; start < rows.length; start += ROWS_PER_MESSAGE)
    yield { type: "rows", rows: rows.slice(start, start + ROWS_PER_MESSAGE) };
}
