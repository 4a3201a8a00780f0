import { homedir } from "node:os";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { scenarioName } from "../../sandbox/config/locate.js";
import { AS_WRITTEN } from "../../sandbox/workshop/lesson.js";
import { plainText } from "../notify.js";
import type { Sandbox } from "../sandbox.js";
import { listScenarios } from "../scenarios.js";
import { workspaceFolder } from "../workspace.js";

export async function exportPage(sandbox: Sandbox, file: string, setup = AS_WRITTEN): Promise<void> {
  const target = await vscode.window.showSaveDialog({
    title: "Export Workshop Page",
    defaultUri: vscode.Uri.file(join(workspaceFolder() ?? homedir(), `${scenarioName(file)}.html`)),
    filters: { "Web page": ["html"] },
  });
  if (!target) return;
  await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Exporting" }, async () => {
    const files = (await listScenarios()).map((scenario) => scenario.file);
    const { html } = await sandbox.request("exportLesson", { file, setup, files }, null);
    await vscode.workspace.fs.writeFile(target, Buffer.from(html));
  });
  void vscode.window.showInformationMessage(
    `Wrote ${plainText(basename(target.fsPath))}. It opens in any browser, with no network.`,
  );
}
