import { statSync } from "node:fs";
import { sep } from "node:path";
import * as vscode from "vscode";
import { SCENARIO_GLOB, watchFiles } from "./workspace.js";

const SETTLE_MS = 100;
const NEVER_SEARCHED = /\/(?:node_modules|\.git)(?:\/|$)/;

/** Calls the listener once scenarios may have come, changed or gone. `listed` gives the files that are known so far. */
export function watchScenarios(listed: () => readonly string[], listener: () => void): vscode.Disposable {
  let timer: NodeJS.Timeout | undefined;
  const changed = ({ path }: vscode.Uri): void => {
    if (NEVER_SEARCHED.test(path)) return;
    clearTimeout(timer);
    timer = setTimeout(listener, SETTLE_MS);
  };
  // A folder that is moved or deleted is one event, which names none of its files.
  const everything = vscode.workspace.createFileSystemWatcher("**", false, true);
  return vscode.Disposable.from(
    watchFiles(SCENARIO_GLOB, changed),
    everything,
    everything.onDidCreate((uri) => statSync(uri.fsPath, { throwIfNoEntry: false })?.isDirectory() && changed(uri)),
    everything.onDidDelete((uri) => listed().some((file) => file.startsWith(uri.fsPath + sep)) && changed(uri)),
    vscode.workspace.onDidChangeWorkspaceFolders(() => listener()),
    new vscode.Disposable(() => clearTimeout(timer)),
  );
}
