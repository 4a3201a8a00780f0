import { existsSync } from "node:fs";
import { basename } from "node:path";
import * as vscode from "vscode";
import type { FileEdit } from "../../sandbox/editor/protocol.js";
import type { Sandbox } from "../sandbox.js";

/** Makes an edit that can be undone like any other, saves it, and resolves once it is in force. */
export async function applyEdit({ file, before, edit }: FileEdit, sandbox: Sandbox): Promise<void> {
  const uri = vscode.Uri.file(file);
  const name = basename(file);
  if (!existsSync(file)) await vscode.workspace.fs.writeFile(uri, Buffer.from(before));
  const document = await vscode.workspace.openTextDocument(uri);
  // The editor may not have heard of a change on disk yet.
  const onDisk = new TextDecoder().decode(await vscode.workspace.fs.readFile(uri));
  if (document.isDirty)
    throw new Error(`${name} has unsaved changes, so nothing was applied. Save or undo them first.`);
  if ([document.getText(), onDisk].some((text) => withPlainBreaks(text) !== withPlainBreaks(before)))
    throw new Error(`${name} has changed since this fix was worked out, so nothing was applied.`);

  const range = new vscode.Range(positionIn(before, edit.offset), positionIn(before, edit.offset + edit.length));
  const change = new vscode.WorkspaceEdit();
  change.replace(uri, range, edit.text);
  // A file keeps its undo history only while it is open. Its tab must not cover the Calls panel's.
  const isOnPanel = vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputWebview;
  const shownIn = vscode.window.visibleTextEditors.find((editor) => editor.document === document)?.viewColumn;
  const editor = await vscode.window.showTextDocument(document, {
    viewColumn: shownIn ?? (isOnPanel ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active),
    preserveFocus: true,
    preview: false,
  });
  if (!(await vscode.workspace.applyEdit(change))) throw new Error(`The editor could not change ${name}.`);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  if (!(await document.save())) throw new Error(`${name} was changed and could not be saved. Save it yourself.`);
  await sandbox.request("reload", { changed: file }, null);
}

/** The editor gives all of a file's lines one ending. */
function withPlainBreaks(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

function positionIn(text: string, offset: number): vscode.Position {
  const lines = withPlainBreaks(text.slice(0, offset)).split("\n");
  return new vscode.Position(lines.length - 1, lines.at(-1)!.length);
}
