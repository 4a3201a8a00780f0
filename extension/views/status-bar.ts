import * as vscode from "vscode";
import { plainText } from "../notify.js";
import type { SandboxStatus } from "../panel/messages.js";
import type { Sandbox } from "../sandbox.js";

const LOOKS: Record<SandboxStatus["state"], { text: string; tooltip: string; command: string }> = {
  stopped: {
    text: "$(debug-stop) Gatehouse: stopped",
    tooltip: "Click to start the sandbox.",
    command: "gatehouse.start",
  },
  starting: { text: "$(loading~spin) Gatehouse", tooltip: "The sandbox is starting.", command: "gatehouse.showLog" },
  running: {
    text: "$(shield) Gatehouse",
    tooltip: "The sandbox is running. Click to see its calls.",
    command: "gatehouse.calls.focus",
  },
  crashed: {
    text: "$(error) Gatehouse: crashed",
    tooltip: "Click to restart the sandbox.",
    command: "gatehouse.restart",
  },
};

export function registerStatusBar(sandbox: Sandbox): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("gatehouse.status", vscode.StatusBarAlignment.Left);
  item.name = "Gatehouse";
  const draw = ({ state, problem }: SandboxStatus): void => {
    const { text, tooltip, command } = LOOKS[state];
    const misconfigured = state === "running" && problem !== null;
    item.text = misconfigured ? "$(warning) Gatehouse: check the configuration" : text;
    item.tooltip = [...(problem?.split("\n").map(plainText) ?? []), tooltip].join("\n");
    item.command = command;
    item.backgroundColor =
      problem === null
        ? undefined
        : new vscode.ThemeColor(`statusBarItem.${misconfigured ? "warning" : "error"}Background`);
    void vscode.commands.executeCommand("setContext", "gatehouse.state", state);
  };
  draw(sandbox.status);
  item.show();
  return vscode.Disposable.from(item, sandbox.onStatus(draw));
}
