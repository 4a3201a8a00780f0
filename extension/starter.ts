import { join } from "node:path";
import * as vscode from "vscode";
import { workspaceFolder } from "./workspace.js";

export async function createStarterFiles(): Promise<void> {
  const folder = workspaceFolder();
  if (folder === null) throw new Error("Open a folder first: the starter files go into it.");
  const { writeStarter } = await import("../sandbox/config/starter.js");
  for (const { file } of writeStarter(join(folder, "gatehouse.yaml")))
    await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false });
}
