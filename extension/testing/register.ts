// Scenarios in the Testing view.
import * as vscode from "vscode";
import type { Sandbox } from "../sandbox.js";
import { ScenarioTests } from "./discovery.js";

export function registerTesting(sandbox: Sandbox): vscode.Disposable {
  const controller = vscode.tests.createTestController("gatehouse", "Gatehouse");
  const tests = new ScenarioTests(controller);
  for (const [label, kind] of [
    ["Replay", vscode.TestRunProfileKind.Run],
    ["Debug", vscode.TestRunProfileKind.Debug],
  ] as const) {
    controller.createRunProfile(
      label,
      kind,
      async (request) => {
        const { runScenarios } = await import("./runs.js");
        const items = request.include ?? (await tests.all());
        const wanted = items.filter((item) => !request.exclude?.includes(item));
        await runScenarios(wanted, controller.createTestRun(request), kind, sandbox);
      },
      true,
    );
  }
  return vscode.Disposable.from(tests, controller);
}
