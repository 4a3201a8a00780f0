import * as vscode from "vscode";
import { AGENT_TITLES } from "../../sandbox/agents/names.js";
import type { Connections } from "../agents/connections.js";
import type { Logs } from "../logs.js";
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

/** A connected agent's calls are judged whether or not the sandbox runs. */
const ONLY_AGENTS = { ...LOOKS.running, tooltip: "Click to see the calls." };

export function registerStatusBar(sandbox: Sandbox, logs: Logs, connections: Connections): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("gatehouse.status", vscode.StatusBarAlignment.Left);
  item.name = "Gatehouse";
  let drawnWaiting = 0;
  const draw = (): void => {
    const { state, problem, auditOnly } = sandbox.status;
    const { text, tooltip, command } = state === "stopped" && connections.all.length > 0 ? ONLY_AGENTS : LOOKS[state];
    const waiting = (drawnWaiting = logs.waiting.length);
    const agents = connections.all.map(({ agent, mode, isStale }) =>
      isStale
        ? `The hooks of ${AGENT_TITLES[agent]} name a program that is gone. Connect it again.`
        : `${AGENT_TITLES[agent]} is connected, in the mode ${mode}.`,
    );
    const misconfigured = state === "running" && problem !== null;
    const warnings = [
      waiting > 0 && `${waiting} waiting for approval`,
      auditOnly && "nothing is enforced",
      misconfigured && "check the configuration",
      connections.all.some(({ isStale }) => isStale) && "connect the agent again",
    ].filter(Boolean);
    const mode = auditOnly ? ["gatehouse.mode is audit-only: live calls run whatever the verdict."] : [];
    item.text = warnings.length > 0 ? `$(warning) Gatehouse: ${warnings.join(", ")}` : text;
    item.tooltip = [...agents, ...mode, ...(problem?.split("\n").map(plainText) ?? []), tooltip].join("\n");
    item.command = waiting > 0 ? "gatehouse.showWaiting" : command;
    const tone = warnings.length > 0 ? "warning" : problem !== null && "error";
    item.backgroundColor = tone ? new vscode.ThemeColor(`statusBarItem.${tone}Background`) : undefined;
    void vscode.commands.executeCommand("setContext", "gatehouse.state", state);
    void vscode.commands.executeCommand("setContext", "gatehouse.misconfigured", misconfigured);
  };
  draw();
  item.show();
  return vscode.Disposable.from(
    item,
    sandbox.onStatus(draw),
    connections.onChange(draw),
    logs.workspace.onChange(() => logs.waiting.length !== drawnWaiting && draw()),
  );
}
