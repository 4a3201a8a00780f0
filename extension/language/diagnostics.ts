// Keeps the Problems list the same as `gatehouse check` would print it, with unsaved text taken into account.
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { visible } from "../../sandbox/util/text.js";
import type { Problem } from "../../sandbox/yaml/problem.js";
import type { Sandbox } from "../sandbox.js";
import { watchFiles } from "../workspace.js";
import { YAML_GLOB, isYaml, rangeOf } from "./documents.js";
import type { Project } from "./project.js";

const TYPING_PAUSE_MS = 150;

export function registerDiagnostics(project: Project, sandbox: Sandbox): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection("gatehouse");
  let timer: NodeJS.Timeout | undefined;
  let watcher: vscode.Disposable | undefined;

  const publish = (): void => {
    // The editor keeps the document of a deleted file for a while.
    const problems = project.problems.filter(({ file }) => existsSync(file));
    collection.clear();
    collection.set(problems.map((problem) => [vscode.Uri.file(problem.file), [diagnosticOf(problem)]]));
    if (vscode.workspace.isTrusted && project.needsSandbox) sandbox.wake();
  };
  const changed = (): void => {
    watcher ??= watchFiles(YAML_GLOB, changed);
    project.forget();
    clearTimeout(timer);
    timer = setTimeout(publish, TYPING_PAUSE_MS);
  };
  const touched = (document: vscode.TextDocument): void => {
    if (isYaml(document)) changed();
  };

  for (const document of vscode.workspace.textDocuments) touched(document);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(touched),
    vscode.workspace.onDidCloseTextDocument(touched),
    vscode.workspace.onDidChangeTextDocument(({ document }) => touched(document)),
    sandbox.on("config", (config) => {
      project.update(config);
      changed();
    }),
    sandbox.onStatus(({ state }) => {
      if (state !== "stopped" && state !== "crashed") return;
      project.sandboxEnded();
      changed();
    }),
    new vscode.Disposable(() => {
      clearTimeout(timer);
      watcher?.dispose();
    }),
    collection,
  );
}

export function diagnosticOf(problem: Problem): vscode.Diagnostic {
  const severity = problem.severity === "error" ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  const diagnostic = new vscode.Diagnostic(rangeOf(problem), visible(problem.message), severity);
  diagnostic.source = "gatehouse";
  return diagnostic;
}
