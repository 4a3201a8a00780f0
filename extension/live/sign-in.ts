// Signing in to a remote server, and the offers to do so beside the Tools view's.
import * as vscode from "vscode";
import type { ServerSummary } from "../../sandbox/editor/protocol.js";
import { cancellable } from "../cancellable.js";
import { plainText, showError } from "../notify.js";
import type { Sandbox } from "../sandbox.js";
import { ServerNode } from "../views/tools-tree.js";
import { asEditorPath, positionOf } from "../workspace.js";

export class SignIns implements vscode.Disposable {
  readonly #sandbox: Sandbox;
  readonly #subscriptions: vscode.Disposable;
  #servers: ServerSummary[] = [];

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
    this.#subscriptions = vscode.Disposable.from(
      sandbox.on("config", ({ servers }) => this.#take(servers)),
      vscode.languages.registerCodeActionsProvider(
        { scheme: "file", pattern: "**/*.{yaml,yml}" },
        { provideCodeActions: (document, range) => this.#quickFixes(document, range) },
        { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
      ),
    );
  }

  async signIn(target: unknown): Promise<void> {
    const server = await this.#choose(target, "Sign in to which server?");
    if (server === undefined) return;
    const title = plainText(`Signing in to "${server}" in your browser…`);
    const ended = await cancellable(title, (cancelled) => this.#playBrowser(server, cancelled));
    if (ended?.isSignedIn) void vscode.window.showInformationMessage(plainText(`Signed in to "${server}".`));
  }

  async signOut(target: unknown): Promise<void> {
    const server = await this.#choose(target, "Sign out of which server?");
    if (server === undefined) return;
    const { wasSignedIn } = await this.#sandbox.request("signOut", { server });
    void vscode.window.showInformationMessage(
      plainText(wasSignedIn ? `Signed out of "${server}".` : `Not signed in to "${server}".`),
    );
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #playBrowser(server: string, cancellation: vscode.CancellationToken): Promise<{ isSignedIn: boolean }> {
    const sandbox = this.#sandbox;
    const signingIn = new vscode.CancellationTokenSource();
    const cancel = (): void => signingIn.cancel();
    const fail = (error: unknown): void => {
      cancel();
      showError(error);
    };
    const listeners = vscode.Disposable.from(
      cancellation.onCancellationRequested(cancel),
      sandbox.on("signInListens", (listening) => {
        if (listening.server !== server) return;
        // In a remote window the browser is on another machine than the sandbox.
        vscode.env
          .asExternalUri(vscode.Uri.parse(listening.address))
          .then((uri) => sandbox.tell("reachSignIn", { server, address: uri.toString(true) }), fail);
      }),
      sandbox.on("signInPage", (page) => {
        if (page.server === server)
          vscode.env.openExternal(vscode.Uri.parse(page.link)).then((opened) => opened || cancel(), fail);
      }),
    );
    return sandbox.request("signIn", { server }, signingIn.token).finally(() => listeners.dispose());
  }

  async #choose(target: unknown, placeHolder: string): Promise<string | undefined> {
    if (!vscode.workspace.isTrusted)
      throw new Error("A sign-in goes where gatehouse.yaml says, so it needs a workspace that you trust.");
    if (target instanceof ServerNode) return target.server;
    if (typeof target === "string") return target;
    await this.#sandbox.start();
    const items = this.#servers.flatMap(({ name, signIn }) => {
      const description = signIn?.isNeeded ? "needs sign-in" : signIn?.isSignedIn ? "signed in" : "";
      return signIn ? { name, label: plainText(name), description } : [];
    });
    if (items.length > 0) return (await vscode.window.showQuickPick(items, { placeHolder }))?.name;
    throw new Error(
      this.#sandbox.status.problem ??
        "No server here takes a sign-in. One that does has a url, and no Authorization header.",
    );
  }

  /** A sign-in that ends in the middle of work would otherwise show only as failed calls. */
  #take(servers: ServerSummary[]): void {
    const wereWorking = this.#servers.filter(({ state, signIn }) => state === "running" && !signIn?.isNeeded);
    this.#servers = servers;
    for (const { name, signIn } of servers) {
      if (!signIn?.isNeeded || !wereWorking.some((server) => server.name === name)) continue;
      vscode.window
        .showWarningMessage(plainText(`"${name}" needs you to sign in.`), "Sign In")
        .then((choice) => choice && this.signIn(name).catch(showError), showError);
    }
  }

  #quickFixes(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    return this.#servers
      .filter(({ signIn, at }) => signIn?.isNeeded && asEditorPath(at.file) === document.uri.fsPath)
      .filter(({ at }) => positionOf(at).line === range.start.line)
      .map(({ name }) => {
        const action = new vscode.CodeAction(plainText(`Sign in to "${name}"`), vscode.CodeActionKind.QuickFix);
        action.command = { command: "gatehouse.signIn", title: "Sign In", arguments: [name] };
        return action;
      });
  }
}
