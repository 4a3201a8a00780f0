import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { DEMO_CONFIG, findConfig } from "../../sandbox/config/locate.js";
import type { Result } from "../../sandbox/editor/protocol.js";
import { PROJECT_FILES } from "../../sandbox/import/places.js";
import { plainText } from "../notify.js";
import { count } from "../panel/parts/format.js";
import type { Sandbox } from "../sandbox.js";
import { workspaceFolder } from "../workspace.js";

const MOST_NOTES_IN_DIALOG = 8;

/** Adds an mcp.json's servers to gatehouse.yaml. It is left unsaved, so that it is read before it is in force. */
export async function importFromMcpJson(
  target: unknown,
  sandbox: Sandbox,
  log: vscode.LogOutputChannel,
): Promise<void> {
  if (!vscode.workspace.isTrusted)
    throw new Error("Importing starts each server, so it needs a workspace that you trust.");
  const folder = workspaceFolder();
  if (folder === null) throw new Error("Open a folder first: the servers go into its gatehouse.yaml.");
  const source = target instanceof vscode.Uri ? target : await pickMcpFile(folder);
  if (!source) return;
  await vscode.workspace.textDocuments
    .find(({ isDirty, uri }) => isDirty && uri.toString() === source.toString())
    ?.save();

  const nearest = findConfig(folder);
  const isNew = nearest === DEMO_CONFIG;
  const configFile = isNew ? join(folder, "gatehouse.yaml") : nearest;
  const uri = vscode.Uri.file(configFile).with({ scheme: isNew ? "untitled" : "file" });
  // A new file is opened only once there is something to put in it.
  const currentText = async (): Promise<string> =>
    isNew
      ? (vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString())?.getText() ?? "")
      : (await vscode.workspace.openTextDocument(uri)).getText();

  const text = await currentText();
  const imported = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Asking each server for its tools…" },
    () => sandbox.request("importServers", { mcpFile: source.fsPath, configFile, text }, null),
  );
  if ((await currentText()) !== text) throw new Error("gatehouse.yaml was edited meanwhile. Import again.");
  if (imported.servers.length + imported.tools.length > 0) await propose(uri, imported.text);
  report(imported, log);
}

async function pickMcpFile(folder: string): Promise<vscode.Uri | undefined> {
  const found = PROJECT_FILES.filter((name) => existsSync(join(folder, name)));
  const items = found.map((label) => ({ label, uri: vscode.Uri.file(join(folder, label)) }));
  const another = { label: "Another file…", uri: undefined };
  const placeHolder = "Which file? Each server in it is started once, to list its tools.";
  const choice = found.length === 0 ? another : await vscode.window.showQuickPick([...items, another], { placeHolder });
  if (choice !== another) return choice?.uri;
  const filters = { "JSON or TOML": ["json", "jsonc", "toml"] };
  return (await vscode.window.showOpenDialog({ title: "Import from mcp.json", filters }))?.[0];
}

async function propose(uri: vscode.Uri, text: string): Promise<void> {
  const { document } = await vscode.window.showTextDocument(uri, { preview: false });
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error("The editor could not change gatehouse.yaml.");
  if (!document.isUntitled) await vscode.commands.executeCommand("workbench.files.action.compareWithSaved", uri);
}

function report({ servers, tools, notes }: Result<"importServers">, log: vscode.LogOutputChannel): void {
  const message =
    servers.length + tools.length === 0
      ? "There is nothing new to import."
      : `Drafted ${count(servers.length, "server")} and ${count(tools.length, "binding")}. Read them, then save to put them in force.`;
  const lines = notes.map(plainText);
  for (const line of lines) log.warn(line);
  // Notes are things left to do, and a notification would fold them away and then vanish.
  const detail = [...lines.slice(0, MOST_NOTES_IN_DIALOG), "Gatehouse: Show Log keeps all the notes."].join("\n\n");
  void vscode.window.showInformationMessage(message, lines.length > 0 ? { modal: true, detail } : {});
}
