// Help while typing in configurations and scenarios. It reads the workspace's files and runs none of them.
import * as vscode from "vscode";
import type { Sandbox } from "../sandbox.js";
import { registerDiagnostics } from "./diagnostics.js";
import { Project } from "./project.js";

export function registerLanguage(sandbox: Sandbox): vscode.Disposable {
  const project = new Project();
  return vscode.Disposable.from(registerDiagnostics(project, sandbox));
}
