import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { DEMO_CONFIG, findConfig } from "../../sandbox/config/locate.js";
import type { Params, Result } from "../../sandbox/editor/protocol.js";
import { PROJECT_FILES } from "../../sandbox/import/places.js";
import { cancellable } from "../cancellable.js";
import { plainText } from "../notify.js";
import { count } from "../panel/parts/format.js";
import type { Sandbox } from "../sandbox.js";
import { workspaceFolder } from "../workspace.js";
import { previewImport } from "./import-preview.js";

const MOST_NOTES_IN_DIALOG = 8;

/** Adds an mcp.json's servers to gatehouse.yaml. Nothing is written until the person has accepted the preview. */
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
  const configFile = nearest === DEMO_CONFIG ? join(folder, "gatehouse.yaml") : nearest;
  const uri = vscode.Uri.file(configFile);
  const currentText = async (): Promise<string> =>
    existsSync(configFile) ? (await vscode.workspace.openTextDocument(uri)).getText() : "";

  const text = await currentText();
  const imported = await draft(sandbox, { mcpFile: source.fsPath, configFile, text });
  if (!imported) return;
  const { servers, tools, notes } = imported;
  if (servers.length + tools.length === 0) return tell("There is nothing new to import.", notes, log);

  // Edits that are not saved yet come into force with it, so they are shown too.
  const before = existsSync(configFile) ? readFileSync(configFile, "utf8") : "";
  const drafted = `Drafted ${count(servers.length, "server")} and ${count(tools.length, "binding")}.`;
  const isAccepted = await previewImport(configFile, { before, after: imported.text }, async () => {
    if (notes.length > 0) await tell(drafted, notes, log);
    const question = `${drafted} Read the preview, then accept or discard it.`;
    const choice = await vscode.window.showInformationMessage(question, "Accept Import", "Discard");
    return choice && choice === "Accept Import";
  });
  if (!isAccepted) return;
  if ((await currentText()) !== text) throw new Error(`${basename(configFile)} was edited meanwhile. Import again.`);
  await write(uri, imported.text);
  await sandbox.request("reload", { changed: configFile }, null);
  await vscode.commands.executeCommand("gatehouse.tools.focus");
}

/** Undefined if the person cancels. */
function draft(sandbox: Sandbox, params: Params<"importServers">): Thenable<Result<"importServers"> | undefined> {
  return cancellable("Importing", (cancelled, say) => {
    const listener = sandbox.on("importing", ({ server }) => say(`asking ${plainText(server)} for its tools…`));
    return sandbox.request("importServers", params, cancelled).finally(() => listener.dispose());
  });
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

/** Through the editor, so that Undo takes it back. */
async function write(uri: vscode.Uri, text: string): Promise<void> {
  const isNew = !existsSync(uri.fsPath);
  if (isNew) await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  const { document } = await vscode.window.showTextDocument(uri, { preview: false });
  if (isNew) return;
  const edit = new vscode.WorkspaceEdit();
  edit.replace(uri, new vscode.Range(0, 0, document.lineCount, 0), text);
  if (!(await vscode.workspace.applyEdit(edit)) || (!(await document.save()) && document.isDirty))
    throw new Error(`The editor could not save ${basename(uri.fsPath)}, so the import is not in force.`);
}

async function tell(message: string, notes: readonly string[], log: vscode.LogOutputChannel): Promise<void> {
  const lines = notes.map(plainText);
  if (lines.length === 0) return void vscode.window.showInformationMessage(message);
  for (const line of lines) log.warn(line);
  // Notes are things left to do, and a notification would fold them away and then vanish.
  const detail = [...lines.slice(0, MOST_NOTES_IN_DIALOG), "Gatehouse: Show Log keeps all the notes."].join("\n\n");
  await vscode.window.showInformationMessage(message, { modal: true, detail });
}
