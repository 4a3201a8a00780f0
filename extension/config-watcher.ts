import { existsSync } from "node:fs";
import { dirname, sep } from "node:path";
import * as vscode from "vscode";
import { isAuditOnly } from "./live/mode.js";
import type { Sandbox } from "./sandbox.js";
import { CONFIG_GLOB, asEditorPath, watchFiles } from "./workspace.js";

// A save is told twice: at once by the editor, and a little later by the disk.
const ECHO_MS = 1000;

/** Reloads the gate when a configuration changes, or a file that one uses or lacks. */
export function registerConfigWatcher(sandbox: Sandbox): vscode.Disposable {
  const sources = new Set<string>();
  /** By folder. They see what the workspace's own watcher does not: files that are excluded, or outside it. */
  const watchers = new Map<string, vscode.Disposable>();
  let last = { stamp: "", at: 0 };

  async function changed(uri: vscode.Uri): Promise<void> {
    const stat = await vscode.workspace.fs.stat(uri).then(undefined, () => undefined);
    const stamp = [uri.fsPath, stat?.mtime, stat?.size].join();
    if (stamp === last.stamp && Date.now() - last.at < ECHO_MS) return;
    last = { stamp, at: Date.now() };
    sandbox.tell("reload", { changed: uri.fsPath });
  }

  function watchSources(glob: vscode.GlobPattern): vscode.Disposable {
    // A folder that is made, moved or deleted is one event, which names none of its files.
    const cameOrWent = (uri: vscode.Uri) =>
      [...sources].some((file) => file === uri.fsPath || file.startsWith(uri.fsPath + sep)) && changed(uri);
    const watcher = vscode.workspace.createFileSystemWatcher(glob);
    return vscode.Disposable.from(
      watcher,
      watcher.onDidChange((uri) => sources.has(uri.fsPath) && changed(uri)),
      watcher.onDidCreate(cameOrWent),
      watcher.onDidDelete(cameOrWent),
    );
  }

  function watch({ files }: { files: string[] }): void {
    for (const file of files.map(asEditorPath)) {
      sources.add(file);
      const folder = existingFolderOf(file);
      if (!watchers.has(folder))
        watchers.set(folder, watchSources(new vscode.RelativePattern(vscode.Uri.file(folder), "*")));
    }
  }

  return vscode.Disposable.from(
    sandbox.on("config", watch),
    sandbox.on("sources", watch),
    watchSources("**"),
    watchFiles(CONFIG_GLOB, (uri) => void changed(uri)),
    vscode.workspace.onDidSaveTextDocument(
      ({ uri }) => (sources.has(uri.fsPath) || isWorkspaceConfig(uri)) && changed(uri),
    ),
    // The sandbox was told at its start whether it may run the workspace's code, which folder to follow, and its mode.
    vscode.workspace.onDidGrantWorkspaceTrust(() => sandbox.restartIfRunning()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => sandbox.restartIfRunning()),
    vscode.workspace.onDidChangeConfiguration(
      () => isAuditOnly() !== sandbox.status.auditOnly && sandbox.restartIfRunning(),
    ),
    new vscode.Disposable(() => vscode.Disposable.from(...watchers.values()).dispose()),
  );
}

/** A new one is no source yet, and the editor's own watcher takes a while to start. */
function isWorkspaceConfig(uri: vscode.Uri): boolean {
  return /\/gatehouse\.ya?ml$/.test(uri.path) && vscode.workspace.getWorkspaceFolder(uri) !== undefined;
}

function existingFolderOf(path: string): string {
  const folder = dirname(path);
  return folder === path || existsSync(folder) ? folder : existingFolderOf(folder);
}
