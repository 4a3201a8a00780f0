import * as vscode from "vscode";
import { plainText } from "../notify.js";
import type { Ending, Replays } from "../replays.js";
import { watchScenarios } from "../scenario-watcher.js";
import type { ListedScenario } from "../scenarios.js";
import { TreeNode, icon, registerTree } from "./tree.js";

const LOOKS: Record<Ending | "waiting" | "unchecked" | "unplayed", { icon: string; color?: string; note?: string }> = {
  unplayed: { icon: "beaker" },
  unchecked: { icon: "beaker", note: "played, but nothing was checked" },
  waiting: { icon: "debug-pause", color: "list.warningForeground", note: "waits for you" },
  passed: { icon: "pass", color: "testing.iconPassed" },
  failed: { icon: "error", color: "testing.iconFailed" },
  departed: { icon: "person", note: "ended early" },
};

export function registerScenariosTree(replays: Replays): vscode.Disposable {
  const nodeOf = ({ file, name, title, about, broken, expectsNothing, configFile }: ListedScenario): TreeNode => {
    const state = replays.stateOf(file, configFile) ?? "unplayed";
    const look = LOOKS[state === "passed" && expectsNothing ? "unchecked" : state];
    const uri = vscode.Uri.file(file);
    return new TreeNode(plainText(title), {
      id: file,
      resourceUri: uri,
      description: look.note ?? (title === name ? undefined : plainText(name)),
      tooltip: plainText(about || title),
      contextValue: "scenario",
      iconPath: broken ? icon("warning", "list.errorForeground") : icon(look.icon, look.color),
      command: { command: "vscode.open", title: "Open", arguments: [uri] },
    });
  };

  let listed: string[] = [];
  const tree = registerTree("gatehouse.scenarios", async () => {
    const { listScenarios } = await import("../scenarios.js");
    const scenarios = await listScenarios();
    listed = scenarios.map(({ file }) => file);
    const own = scenarios.filter(({ builtIn }) => !builtIn).map(nodeOf);
    const builtIn = scenarios.filter((scenario) => scenario.builtIn).map(nodeOf);
    return own.length === 0
      ? builtIn
      : [...own, new TreeNode("Built in", { id: "built-in", iconPath: icon("library") }, builtIn)];
  });
  return vscode.Disposable.from(
    tree,
    watchScenarios(
      () => listed,
      () => tree.refresh(),
    ),
    replays.onChange(() => tree.refresh()),
    // A stopped sandbox reports no change of the configuration.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => replays.restsOn(uri.fsPath) && tree.refresh()),
  );
}
