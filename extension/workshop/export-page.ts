import { homedir } from "node:os";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { scenarioName } from "../../sandbox/config/locate.js";
import { AS_WRITTEN } from "../../sandbox/workshop/lesson.js";
import { cancellable } from "../cancellable.js";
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
  const page = await cancellable("Playing every scenario for the page…", async (cancelled) => {
    const files = (await listScenarios()).map((scenario) => scenario.file);
    return sandbox.request("exportLesson", { file, setup, files }, cancelled);
  });
  if (!page) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(page.html));
  void vscode.window.showInformationMessage(
    `Wrote ${plainText(basename(target.fsPath))}. It opens in any browser, with no network.`,
  );
}
