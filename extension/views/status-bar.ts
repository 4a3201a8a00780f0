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
  const draw = ({ state, problem, auditOnly }: SandboxStatus): void => {
    const { text, tooltip, command } = LOOKS[state];
    const misconfigured = state === "running" && problem !== null;
    const warnings = [auditOnly && "nothing is enforced", misconfigured && "check the configuration"].filter(Boolean);
    const mode = auditOnly ? ["gatehouse.mode is audit-only: live calls run whatever the verdict."] : [];
    item.text = warnings.length > 0 ? `$(warning) Gatehouse: ${warnings.join(", ")}` : text;
    item.tooltip = [...mode, ...(problem?.split("\n").map(plainText) ?? []), tooltip].join("\n");
    item.command = command;
    const tone = warnings.length > 0 ? "warning" : problem !== null && "error";
    item.backgroundColor = tone ? new vscode.ThemeColor(`statusBarItem.${tone}Background`) : undefined;
    void vscode.commands.executeCommand("setContext", "gatehouse.state", state);
    void vscode.commands.executeCommand("setContext", "gatehouse.misconfigured", misconfigured);
  };
  draw(sandbox.status);
  item.show();
  return vscode.Disposable.from(item, sandbox.onStatus(draw));
}
