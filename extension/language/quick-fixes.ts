import * as vscode from "vscode";
import type { KnownTools } from "../../sandbox/config/known-tools.js";
import { type Fix, additionFix, replacementFix } from "../../sandbox/language/fixes.js";
import type { TextEdit } from "../../sandbox/yaml/add-entries.js";
import { InputError, type Problem } from "../../sandbox/yaml/problem.js";
import { plainText } from "../notify.js";
import { asEditorPath } from "../workspace.js";
import { diagnosticOf } from "./diagnostics.js";
import { isYaml, rangeBetween, rangeOf } from "./documents.js";
import type { Project } from "./project.js";

export function registerQuickFixes(project: Project): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions(document, range, { diagnostics }) {
      if (!diagnostics.some(({ source }) => source === "gatehouse")) return [];
      const here = project.problems.filter(
        (problem) => asEditorPath(problem.file) === document.uri.fsPath && rangeOf(problem).intersection(range),
      );
      // What a tool in a module lacks is added to the configuration.
      const main = isYaml(document) ? undefined : project.mainConfig;
      const target = main === undefined ? document : await vscode.workspace.openTextDocument(main);
      return here.flatMap((problem) => actionFor(problem, problem.lacks ? target : document, project) ?? []);
    },
  };
  return vscode.languages.registerCodeActionsProvider({ scheme: "file" }, provider, {
    providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
  });
}

/** Drafts a binding in the workspace's configuration. It is left unsaved, so that it is read before it is in force. */
export async function bindTool(target: unknown, project: Project): Promise<void> {
  const file = project.mainConfig;
  if (file === undefined) throw new Error("There is no gatehouse.yaml to hold the binding.");
  const named = target instanceof vscode.TreeItem ? target.id : target;
  const tool = typeof named === "string" ? named : await pickUnbound(project.knowledgeOf(file).tools);
  if (tool === undefined) return;
  const document = await vscode.workspace.openTextDocument(file);
  const editor = await vscode.window.showTextDocument(document);
  const { edit } = additionFix({ what: "binding", tool }, file, document.getText(), project.knowledgeOf(file));
  if (!(await vscode.workspace.applyEdit(workspaceEdit(document, edit))))
    throw new Error("The editor could not change gatehouse.yaml.");
  const added = rangeBetween(document, { start: edit.offset, end: edit.offset + edit.text.length });
  editor.selection = new vscode.Selection(added.start, added.start);
  editor.revealRange(added, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

async function pickUnbound({ unbound, complete }: KnownTools): Promise<string | undefined> {
  const items = unbound.map(({ name, server = "" }) => ({
    name,
    label: plainText(name),
    description: plainText(server),
  }));
  if (items.length > 0) return (await vscode.window.showQuickPick(items, { placeHolder: "Bind which tool?" }))?.name;
  void vscode.window.showInformationMessage(
    complete
      ? "Every tool has a binding."
      : "Every listed tool has a binding, but a server is not running. The Tools view says why.",
  );
  return undefined;
}

function actionFor(problem: Problem, target: vscode.TextDocument, project: Project): vscode.CodeAction | undefined {
  const file = target.uri.fsPath;
  if (problem.replacement !== undefined && target.isDirty && project.isOfSavedText(problem)) {
    const action = new vscode.CodeAction(plainText(`Change to ${problem.replacement}`), vscode.CodeActionKind.QuickFix);
    action.disabled = { reason: "Save the file first: this was found in the saved text." };
    return action;
  }
  let fix: Fix | undefined;
  try {
    fix = problem.lacks
      ? additionFix(problem.lacks, file, target.getText(), project.knowledgeOf(project.configFileOf(file) ?? file))
      : replacementFix(problem, target.getText());
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const action = new vscode.CodeAction(`Add a ${problem.lacks?.what}`, vscode.CodeActionKind.QuickFix);
    action.disabled = { reason: plainText(error.message) };
    return action;
  }
  if (!fix) return undefined;
  const action = new vscode.CodeAction(plainText(fix.title), vscode.CodeActionKind.QuickFix);
  action.diagnostics = [diagnosticOf(problem)];
  action.edit = workspaceEdit(target, fix.edit);
  // Auto Fix may mend a spelling, but never open the gate.
  action.isPreferred = !problem.lacks;
  return action;
}

function workspaceEdit(document: vscode.TextDocument, { offset, length, text }: TextEdit): vscode.WorkspaceEdit {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, rangeBetween(document, { start: offset, end: offset + length }), text);
  return edit;
}
