// The extension's view of the user's files.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { Place } from "../sandbox/record/record.js";

export const CONFIG_GLOB = "**/gatehouse.{yaml,yml}";
export const SCENARIO_GLOB = "**/*.scenario.{yaml,yml}";

/** The folder whose configuration the live gate follows: the first that has one, else the first. */
export function workspaceFolder(): string | null {
  const folders = (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === "file")
    .map(({ uri }) => uri.fsPath);
  const hasConfig = (folder: string): boolean =>
    ["gatehouse.yaml", "gatehouse.yml"].some((name) => existsSync(join(folder, name)));
  return folders.find(hasConfig) ?? folders[0] ?? null;
}

/** Spelt as the editor spells it, so that the two compare: on Windows, with backslashes and a small drive letter. */
export function asEditorPath(file: string): string {
  return vscode.Uri.file(file).fsPath;
}

export function positionOf({ line, column }: Pick<Place, "line" | "column">): vscode.Position {
  return new vscode.Position(Math.max(0, line - 1), Math.max(0, column - 1));
}

export async function openPlace(place: Place): Promise<void> {
  const position = positionOf(place);
  await vscode.window.showTextDocument(vscode.Uri.file(place.file), {
    selection: new vscode.Range(position, position),
  });
}

/** Calls the listener when a matching file is made, changed or deleted. */
export function watchFiles(glob: vscode.GlobPattern, listener: (uri: vscode.Uri) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(glob);
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(listener),
    watcher.onDidChange(listener),
    watcher.onDidDelete(listener),
  );
}
