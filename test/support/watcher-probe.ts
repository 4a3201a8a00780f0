// The editor begins to watch a folder some seconds after it shows it, and never learns of a change made before that.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "./eventually.js";
import { tempFolder } from "./temp-folder.js";

export interface WatcherProbe {
  /** The folder of an extension that writes a file in the workspace until it is told of that. */
  extension: string;
  isWatching(): Promise<void>;
}

export function watcherProbe(): WatcherProbe {
  const extension = tempFolder({
    "package.json": JSON.stringify({
      name: "watcher-probe",
      publisher: "test",
      version: "1.0.0",
      engines: { vscode: "^1.101.0" },
      main: "./main.js",
      activationEvents: ["*"],
      capabilities: { untrustedWorkspaces: { supported: true } },
    }),
    "main.js": `const { existsSync, rmSync, writeFileSync } = require("node:fs");
const { workspace } = require("vscode");
exports.activate = () => {
  const heard = __dirname + "/heard";
  if (existsSync(heard)) return;
  const probe = workspace.workspaceFolders[0].uri.fsPath + "/watcher-probe";
  const timer = setInterval(() => writeFileSync(probe, ""), 250);
  const watcher = workspace.createFileSystemWatcher("**/watcher-probe");
  function finish() {
    clearInterval(timer);
    watcher.dispose();
    rmSync(probe, { force: true });
    writeFileSync(heard, "");
  }
  watcher.onDidCreate(finish);
  watcher.onDidChange(finish);
};`,
  });
  const isWatching = () =>
    eventually(() => {
      if (!existsSync(join(extension, "heard"))) throw new Error("The editor does not watch its folder.");
    });
  return { extension, isWatching };
}
