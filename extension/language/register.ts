// Help while typing in configurations and scenarios. It reads the workspace's files and runs none of them.
import * as vscode from "vscode";
import { cancellable } from "../cancellable.js";
import { showError } from "../notify.js";
import type { Sandbox } from "../sandbox.js";
import { isYaml } from "./documents.js";
import { registerModuleTypes } from "./module-types.js";
import type { Project } from "./project.js";

/** The checks are loaded once there is something to check: an open YAML file, or a sandbox that will report. */
export function registerLanguage(sandbox: Sandbox): vscode.Disposable {
  const subscriptions: vscode.Disposable[] = [];
  let loading: Promise<Project> | undefined;

  async function load(): Promise<Project> {
    const { Project } = await import("./project.js");
    const { registerDiagnostics } = await import("./diagnostics.js");
    const { registerQuickFixes } = await import("./quick-fixes.js");
    const { registerSuggestions } = await import("./suggestions.js");
    const project = new Project();
    subscriptions.push(
      registerDiagnostics(project, sandbox),
      registerQuickFixes(project),
      registerSuggestions(project),
    );
    return project;
  }
  const loaded = (): Promise<Project> => (loading ??= load());
  const wake = (): void => void loaded().catch(showError);

  /** Only the sandbox can list the tools of modules and servers. False if the person stops waiting. */
  async function listTools(): Promise<boolean> {
    const isListed = await cancellable("Asking each server for its tools…", (token) =>
      Promise.race([
        sandbox.request("awaitServers", null, null).then(() => true),
        new Promise<false>((resolve) => token.onCancellationRequested(() => resolve(false))),
      ]),
    );
    if (!isListed) return false;
    const [problem] = sandbox.status.problem?.split("\n") ?? [];
    if (problem) throw new Error(`The configuration does not load. ${problem}`);
    return true;
  }

  async function bind(target: unknown): Promise<void> {
    const { bindTool } = await import("./quick-fixes.js");
    const project = await loaded();
    if (!target && !(await listTools())) return;
    await bindTool(target, project);
  }

  if (vscode.workspace.textDocuments.some(isYaml)) wake();
  subscriptions.push(
    vscode.workspace.onDidOpenTextDocument((document) => isYaml(document) && wake()),
    sandbox.onStatus(wake),
    registerModuleTypes(loaded),
    vscode.commands.registerCommand("gatehouse.bindTool", (target: unknown) => bind(target).catch(showError)),
  );
  return new vscode.Disposable(() => vscode.Disposable.from(...subscriptions).dispose());
}
