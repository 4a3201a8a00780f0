import * as vscode from "vscode";
import type { Logs } from "./logs.js";
import { count } from "./panel/parts/format.js";
import type { Sandbox } from "./sandbox.js";

/** From about here, the panel takes seconds to fill. */
const LONG_HISTORY_CALLS = 10_000;

/** Offers to set a long history aside, once in each window. Nothing does that unasked, since the panel would lose its calls. */
export function registerLongHistoryNotice(sandbox: Sandbox, logs: Logs): vscode.Disposable {
  const listener = sandbox.on("health", ({ source }) => {
    const calls = logs.workspace.size;
    if (source !== "workspace" || calls < LONG_HISTORY_CALLS) return;
    listener.dispose();
    const message = `The history holds ${count(calls, "call")}, and the panel reads them all after each start. Clear History starts a new log and keeps the old one.`;
    void vscode.window
      .showInformationMessage(message, "Clear History")
      .then((choice) => choice && vscode.commands.executeCommand("gatehouse.clearHistory"));
  });
  return listener;
}
