import * as vscode from "vscode";
import { plainText } from "../notify.js";
import type { Replays } from "../replays.js";
import { watchScenarios } from "../scenario-watcher.js";
import type { ListedScenario } from "../scenarios.js";
import { TreeNode, icon, registerTree } from "./tree.js";

export function registerScenariosTree(replays: Replays): vscode.Disposable {
  const nodeOf = ({ file, name, title, about, broken, expectsNothing }: ListedScenario): TreeNode => {
    const passed = replays.passed(file);
    const unchecked = passed === true && expectsNothing;
    const uri = vscode.Uri.file(file);
    return new TreeNode(plainText(title), {
      id: file,
      resourceUri: uri,
      description: unchecked ? "played, but nothing was checked" : title === name ? undefined : plainText(name),
      tooltip: plainText(about || title),
      contextValue: "scenario",
      iconPath: broken
        ? icon("warning", "list.errorForeground")
        : passed === undefined || unchecked
          ? icon("beaker")
          : passed
            ? icon("pass", "testing.iconPassed")
            : icon("error", "testing.iconFailed"),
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
    replays.onPlayed(() => tree.refresh()),
  );
}
