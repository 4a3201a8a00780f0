import * as vscode from "vscode";
import { intentCanonical } from "../../sandbox/intent/canonical.js";
import { leakOf, mayLeak } from "../../sandbox/record/leak.js";
import type { Check } from "../../sandbox/record/record.js";
import type { CallRow } from "../../sandbox/record/row.js";
import { type JsonObject, own } from "../../sandbox/util/json.js";
import { messageOf } from "../../sandbox/util/text.js";
import type { Offers } from "../fixes/offers.js";
import { LiveControls } from "../live/controls.js";
import type { Logs } from "../logs.js";
import { showError } from "../notify.js";
import type { CallDetail, FromPanel, Rejudging, ToPanel, LiveForm } from "../panel/messages.js";
import type { Sandbox } from "../sandbox.js";
import { openPlace } from "../workspace.js";
import { loadPage } from "./page.js";
import { RowPacer } from "./row-pacer.js";

const ROWS_PER_MESSAGE = 2000;
const SHOW_TIMEOUT_MS = 5000;

type Host = vscode.WebviewView | vscode.WebviewPanel;

/** The Calls panel, in the side bar and in an editor tab. A hidden one is rebuilt from the history when it shows again. */
export class CallsView implements vscode.WebviewViewProvider, vscode.WebviewPanelSerializer {
  static readonly id = "gatehouse.calls";
  static readonly tabId = "gatehouse.calls.tab";
  readonly #extensionUri: vscode.Uri;
  readonly #sandbox: Sandbox;
  readonly #logs: Logs;
  readonly #offers: Offers;
  readonly #controls: LiveControls;
  readonly #visible = new Set<Host>();
  readonly #appeared = new vscode.EventEmitter<void>();
  /** Those that have said `ready` and have been visible since. */
  readonly #listening = new Set<Host>();
  readonly #pricings = new WeakMap<Host, vscode.CancellationTokenSource>();
  readonly #pacer = new RowPacer((rows) => {
    for (const message of rowMessages(rows)) for (const host of this.#listening) post(host, message);
  });
  #view: vscode.WebviewView | undefined;
  #tab: vscode.WebviewPanel | undefined;
  #awaitedReveal: ToPanel | undefined;
  /** The workspace's verdict changes, until they are dismissed or outdated. */
  #rejudging: Rejudging | null = null;

  constructor(extensionUri: vscode.Uri, sandbox: Sandbox, logs: Logs, offers: Offers) {
    this.#extensionUri = extensionUri;
    this.#sandbox = sandbox;
    this.#logs = logs;
    this.#offers = offers;
    this.#controls = new LiveControls(sandbox);
    this.#controls.onChange((live) => this.#broadcast({ type: "live", live }));
    sandbox.onStatus((status) => this.#broadcast({ type: "status", status }));
    logs.onChange((change) => {
      if (change === "reset") {
        this.#pacer.flush();
        for (const host of this.#listening) this.#sendAll(host);
        this.#reportWatching();
      } else if (change === "health") this.#broadcast({ type: "log", log: logs.status });
      else this.#pacer.add(change);
    });
    logs.workspace.onChange((change) => {
      if (change === "reset") this.#setRejudging(null);
      this.#drawBadge();
    });
    sandbox.on("verdictChanges", (rejudging) => this.#setRejudging(rejudging));
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.#view = view;
    view.onDidDispose(() => (this.#view = undefined));
    this.#attach(view, view.onDidChangeVisibility);
    this.#drawBadge();
  }

  /** For the debugger, whose own views take the side bar. */
  openBeside(): void {
    if (!this.#tab?.visible || this.#tab.viewColumn === vscode.ViewColumn.One)
      this.openInEditor(vscode.ViewColumn.Two, true);
  }

  openInEditor(viewColumn = vscode.ViewColumn.Active, preserveFocus = false): void {
    if (this.#tab) return this.#tab.reveal(preserveFocus ? viewColumn : undefined, preserveFocus);
    return this.#useTab(
      vscode.window.createWebviewPanel(CallsView.tabId, "Gatehouse Calls", { viewColumn, preserveFocus }),
    );
  }

  /** A tab in the background is restored only when it is shown, by when a command may have opened another. */
  async deserializeWebviewPanel(tab: vscode.WebviewPanel): Promise<void> {
    if (this.#tab) tab.dispose();
    else this.#useTab(tab);
  }

  #useTab(tab: vscode.WebviewPanel): void {
    this.#tab = tab;
    tab.iconPath = vscode.Uri.joinPath(this.#extensionUri, "extension/media/icon.png");
    tab.onDidDispose(() => (this.#tab = undefined));
    this.#attach(tab, tab.onDidChangeViewState);
  }

  /** Brings the panel into sight, and resolves once the sandbox has been told, so that a replay finds it watching. */
  async show(): Promise<void> {
    if (this.#visible.size > 0) return;
    await vscode.commands.executeCommand(`${CallsView.id}.focus`, { preserveFocus: true });
    if (this.#visible.size > 0) return;
    // The command can return before the view is made.
    await new Promise<void>((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        listener.dispose();
        resolve();
      };
      const timer = setTimeout(done, SHOW_TIMEOUT_MS);
      const listener = this.#appeared.event(done);
    });
  }

  reveal(callId: string, check?: Check["name"]): void {
    this.#pointOut({ type: "reveal", id: callId, check });
  }

  async showFixes(callId: string): Promise<void> {
    await this.show();
    this.#pointOut({ type: "openFixes", id: callId });
  }

  /** Leaves an opened log, if need be. */
  async showInWorkspace(callId: string | undefined): Promise<void> {
    this.#logs.close();
    await this.show();
    if (callId !== undefined) this.reveal(callId);
  }

  /** Opens one of the forms that act on the live gate. */
  async openLiveForm(form: LiveForm, tool?: string): Promise<void> {
    this.#logs.close();
    await this.show();
    this.#pointOut({ type: "openLiveForm", form, tool });
    if (this.#tab?.visible) this.#tab.reveal();
    else this.#view?.show();
  }

  #pointOut(message: ToPanel): void {
    // A panel that is still loading, such as the one that the debugger has just opened, gets it once it is ready.
    this.#awaitedReveal = this.#listening.size < Math.max(1, this.#visible.size) ? message : undefined;
    this.#broadcast(message);
  }

  #setRejudging(rejudging: Rejudging | null): void {
    // That nothing changed is said once, not again to each panel that is rebuilt.
    this.#rejudging = rejudging?.changes.length ? rejudging : null;
    if (this.#logs.shown === this.#logs.workspace) this.#broadcast({ type: "rejudged", rejudging });
  }

  #attach(host: Host, onVisibility: vscode.Event<unknown>): void {
    const { webview } = host;
    loadPage(webview, this.#extensionUri, "Gatehouse Calls");
    onVisibility(() => this.#setVisible(host, host.visible));
    host.onDidDispose(() => this.#setVisible(host, false));
    this.#setVisible(host, host.visible);
    webview.onDidReceiveMessage(async (message: unknown) => {
      try {
        const { fromPanelSchema } = await import("./from-panel.js");
        await this.#handle(fromPanelSchema.parse(message), host);
      } catch (error) {
        showError(error);
      }
    });
    this.#sandbox.wake();
  }

  #setVisible(host: Host, visible: boolean): void {
    if (visible) this.#visible.add(host);
    else for (const hosts of [this.#visible, this.#listening]) hosts.delete(host);
    this.#reportWatching();
    if (visible) this.#appeared.fire();
  }

  /** A panel that shows another log shows none of the calls that would wait. */
  #reportWatching(): void {
    this.#sandbox.watched = this.#visible.size > 0 && this.#logs.shown === this.#logs.workspace;
  }

  #drawBadge(): void {
    const value = this.#logs.waiting.length;
    if (!this.#view || value === (this.#view.badge?.value ?? 0)) return;
    // Zero hides it. The editor does not always take a badge away for undefined.
    this.#view.badge = { value, tooltip: value === 0 ? "" : `${value} waiting for approval` };
  }

  /** A panel has the fixes of one call open, so asking for another's cancels the first. */
  async #price(id: string, host: Host): Promise<void> {
    this.#pricings.get(host)?.cancel();
    const pricing = new vscode.CancellationTokenSource();
    this.#pricings.set(host, pricing);
    const offer = await this.#offers
      .forCall(id, pricing.token)
      .catch((error: unknown) => ({ problem: messageOf(error) }));
    if (!pricing.token.isCancellationRequested) post(host, { type: "fixes", id, offer });
  }

  async #handle(message: FromPanel, host: Host): Promise<unknown> {
    switch (message.type) {
      case "ready":
        return this.#welcome(host);
      case "load":
        return post(host, { type: "detail", id: message.id, detail: await this.#detailOf(message.id) });
      case "loadSources": {
        const { sourceTextOf } = await import("../../sandbox/record/source-text.js");
        const { id, argument } = message;
        // With no sources the panel keeps to the excerpts, and says so.
        const records = await this.#logs.shown.recordsUpTo(id).catch(() => []);
        const sightings = own(records.at(-1)?.originEvidence ?? {}, argument) ?? [];
        const sources = sightings.map((sighting) => sourceTextOf(sighting, records));
        return post(host, { type: "sources", id, argument, sources });
      }
      case "loadFlow": {
        const { flowOf } = await import("../../sandbox/record/flow.js");
        const flow = await this.#logs.shown.recordsUpTo(message.id).then(flowOf, () => null);
        return post(host, { type: "flow", id: message.id, flow });
      }
      case "debug":
        return vscode.commands.executeCommand("gatehouse.debugCall", message.id);
      case "resend":
        return this.#resend(message.id, message.arguments, message.underOwn);
      case "loadFixes":
        return this.#price(message.id, host);
      case "cancelFixes":
        return this.#pricings.get(host)?.cancel();
      case "applyFix": {
        const problem = await this.#offers.apply(message.fixId).then(() => null, messageOf);
        return post(host, { type: "fixApplied", fixId: message.fixId, problem });
      }
      case "saveTurn":
        return (await import("../save-turn.js")).saveTurn(this.#sandbox, this.#logs.shown, message.id);
      case "act": {
        const reason = await this.#logs.act(message.id, message.action);
        return reason !== null && post(host, { type: "refused", id: message.id, reason });
      }
      case "userSaid":
        return this.#controls.tellUserSaid(message.userSaid, message.clientId);
      case "callTool":
        return this.reveal(await this.#controls.callTool(message.tool, message.arguments));
      case "acceptDefinition":
        return this.#controls.acceptDefinition(message.tool, message.definition);
      case "dismissChanges":
        return this.#setRejudging(null);
      case "copy":
        await vscode.env.clipboard.writeText(message.text);
        return vscode.window.setStatusBarMessage("Copied", 2000);
      case "open":
        return openPlace(message.place);
      case "command":
        if (message.command === "showProblems")
          return vscode.commands.executeCommand("workbench.panel.markers.view.focus");
        return vscode.commands.executeCommand(
          `gatehouse.${message.command}`,
          message.command === "replay" ? (await import("../../sandbox/scenario/select.js")).FIRST_STORY : undefined,
        );
    }
  }

  async #detailOf(id: string): Promise<CallDetail | null> {
    const { shown, readOnly } = this.#logs;
    const row = shown.row(id);
    const record = await shown.record(id);
    // Without the earlier records, the parts of a leak are named and not linked.
    const leak = record && mayLeak(record) ? leakOf(await shown.recordsUpTo(id).catch(() => [])) : undefined;
    const obstacle = record && (await this.#logs.obstacleTo(record));
    // A slow read of an older state must not be the last that the panel hears.
    if (shown.row(id) !== row) return this.#detailOf(id);
    if (!record) return null;
    const canonicalIntent = record.intent ? intentCanonical(record.intent) : null;
    return { record, canonicalIntent, msLeft: shown.msLeft(record), readOnly, obstacle, leak };
  }

  async #resend(id: string, args: JsonObject, underOwn?: boolean): Promise<void> {
    try {
      const callId = await this.#logs.resend(id, args, underOwn);
      this.#broadcast({ type: "resent", id, problem: null });
      this.reveal(callId);
    } catch (error) {
      if (this.#listening.size === 0) throw error;
      this.#broadcast({ type: "resent", id, problem: messageOf(error) });
    }
  }

  #welcome(host: Host): void {
    this.#pacer.flush();
    this.#listening.add(host);
    this.#sendAll(host);
    if (this.#awaitedReveal) post(host, this.#awaitedReveal);
    if (this.#listening.size >= this.#visible.size) this.#awaitedReveal = undefined;
  }

  #sendAll(host: Host): void {
    post(host, { type: "reset" });
    post(host, { type: "status", status: this.#sandbox.status });
    post(host, { type: "log", log: this.#logs.status });
    post(host, { type: "live", live: this.#controls.state });
    for (const message of rowMessages(this.#logs.shown.rows())) post(host, message);
    if (this.#logs.shown === this.#logs.workspace) post(host, { type: "rejudged", rejudging: this.#rejudging });
  }

  #broadcast(message: ToPanel): void {
    this.#pacer.flush();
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
