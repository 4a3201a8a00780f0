// Help while typing in configurations and scenarios. It reads the workspace's files and runs none of them.
import * as vscode from "vscode";
import { showError } from "../notify.js";
import type { Sandbox } from "../sandbox.js";
import { registerDiagnostics } from "./diagnostics.js";
import { Project } from "./project.js";
import { bindTool, registerQuickFixes } from "./quick-fixes.js";
import { registerSuggestions } from "./suggestions.js";

export function registerLanguage(sandbox: Sandbox): vscode.Disposable {
  const project = new Project();
  return vscode.Disposable.from(
    registerDiagnostics(project, sandbox),
    registerQuickFixes(project),
    registerSuggestions(project),
    vscode.commands.registerCommand("gatehouse.bindTool", (target: unknown) =>
      bindTool(target, project).catch(showError),
    ),
  );
}
