import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { isAuditOnly } from "./live/mode.js";
import type { Sandbox } from "./sandbox.js";
import { CONFIG_GLOB, asEditorPath, watchFiles } from "./workspace.js";

// A save is told twice: at once by the editor, and a little later by the disk.
const ECHO_MS = 1000;

/** Reloads the gate when a configuration, a file that it extends or a module changes. */
export function registerConfigWatcher(sandbox: Sandbox): vscode.Disposable {
  const watchers = new Map<string, vscode.Disposable>();
  let last = { stamp: "", at: 0 };

  async function changed(uri: vscode.Uri): Promise<void> {
    const stat = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
    const stamp = [uri.fsPath, stat?.mtime, stat?.size].join();
    if (stamp === last.stamp && Date.now() - last.at < ECHO_MS) return;
    last = { stamp, at: Date.now() };
    sandbox.tell("reload", null);
  }

  function watch({ files }: { files: string[] }): void {
    for (const file of files.map(asEditorPath).filter((known) => !watchers.has(known))) {
      const pattern = new vscode.RelativePattern(
        vscode.Uri.file(dirname(file)),
        basename(file).replace(/[[\]{}*?]/g, "?"),
      );
      watchers.set(
        file,
        watchFiles(pattern, (uri) => void changed(uri)),
      );
    }
  }

  return vscode.Disposable.from(
    sandbox.on("config", watch),
    sandbox.on("sources", watch),
    watchFiles(CONFIG_GLOB, (uri) => void changed(uri)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => watchers.has(uri.fsPath) && changed(uri)),
    // The sandbox was told at its start whether it may run the workspace's code, which folder to follow, and its mode.
    vscode.workspace.onDidGrantWorkspaceTrust(() => sandbox.restartIfRunning()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => sandbox.restartIfRunning()),
    vscode.workspace.onDidChangeConfiguration(
      () => isAuditOnly() !== sandbox.status.auditOnly && sandbox.restartIfRunning(),
    ),
    new vscode.Disposable(() => vscode.Disposable.from(...watchers.values()).dispose()),
  );
}
