// A module gets zod from Gatehouse when it runs. TypeScript does not know that, and needs a copy for the types.
import { dirname } from "node:path";
import * as vscode from "vscode";
import { asEditorPath } from "../workspace.js";
import type { Project } from "./project.js";

const COMMAND = "gatehouse.installModuleTypes";
const INSTALL = "npm install --save-dev zod@4";
const CANNOT_FIND_MODULE = 2307;

export function registerModuleTypes(loaded: () => Promise<Project>): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions(document, _range, context) {
      const diagnostics = context.diagnostics.filter(
        ({ code, range }) => code === CANNOT_FIND_MODULE && /^["']zod(?:\/v4)?["']$/.test(document.getText(range)),
      );
      if (diagnostics.length === 0) return [];
      const project = await loaded();
      const main = project.mainConfig;
      if (!main || !project.knowledgeOf(main).config.modules.map(asEditorPath).includes(document.uri.fsPath)) return [];
      const title = "Install zod for its types (Gatehouse runs the module without it)";
      const command = { title, command: COMMAND, arguments: [dirname(main)] };
      return [{ title, kind: vscode.CodeActionKind.QuickFix, diagnostics, command }];
    },
  };
  return vscode.Disposable.from(
    vscode.languages.registerCodeActionsProvider(
      { scheme: "file", pattern: "**/*.{ts,mts,cts,js,mjs,cjs}" },
      provider,
      {
        providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
      },
    ),
    vscode.commands.registerCommand(COMMAND, (cwd: string) => {
      const terminal = vscode.window.createTerminal({ name: "Install zod", cwd });
      terminal.show();
      // Typed and not entered: the project may use another package manager.
      terminal.sendText(INSTALL, false);
    }),
  );
}
