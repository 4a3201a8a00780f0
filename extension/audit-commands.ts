import * as vscode from "vscode";
import type { Logs } from "./logs.js";
import { plainText, showError } from "./notify.js";
import type { Sandbox } from "./sandbox.js";
import type { CallsView } from "./views/calls.js";

export function auditCommands(sandbox: Sandbox, logs: Logs, calls: CallsView) {
  return {
    async openAuditLog(target?: unknown): Promise<void> {
      const uri = target instanceof vscode.Uri ? target : await pickLog();
      if (!uri) return;
      if (uri.scheme !== "file") throw new Error("Only an audit log on disk can be opened. Save it as a file first.");
      await logs.open(uri.fsPath);
      await calls.show();
    },

    closeAuditLog: (): void => logs.close(),

    async revealAuditLog(): Promise<void> {
      // A sandbox that fails on its log has still named it, and that is when it is most wanted.
      if (logs.workspace.file === null) await sandbox.start().catch(showError);
      if (logs.workspace.file !== null) await revealFile(logs.workspace.file);
    },

    async clearHistory(): Promise<void> {
      await logs.agents.clear();
      const { keptAs } = await sandbox.request("clearHistory", null);
      logs.close();
      if (keptAs === null) return;
      void vscode.window
        .showInformationMessage(`The history starts anew. The old log is kept as ${plainText(keptAs)}.`, "Reveal")
        .then((choice) => choice && revealFile(keptAs).catch(showError));
    },
  };
}

async function pickLog(): Promise<vscode.Uri | undefined> {
  const filters = { "Audit logs": ["jsonl"], "All files": ["*"] };
  return (await vscode.window.showOpenDialog({ title: "Open Audit Log", filters }))?.[0];
}

/** A remote window has no file manager to show the file in, so it opens there. */
async function revealFile(file: string): Promise<void> {
  const isLocal = vscode.env.remoteName === undefined && vscode.env.uiKind === vscode.UIKind.Desktop;
  await vscode.commands.executeCommand(isLocal ? "revealFileInOS" : "vscode.open", vscode.Uri.file(file));
}
