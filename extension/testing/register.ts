// Scenarios and probes in the Testing view.
import * as vscode from "vscode";
import type { Holes } from "../holes/holes.js";
import type { Replays } from "../replays.js";
import { SCENARIO_TAG, ScenarioTests, isScenario } from "./discovery.js";

export function registerTesting(replays: Replays, holes: Holes): vscode.Disposable {
  const controller = vscode.tests.createTestController("gatehouse", "Gatehouse");
  const tests = new ScenarioTests(controller);
  for (const [label, kind] of [
    ["Replay", vscode.TestRunProfileKind.Run],
    ["Debug", vscode.TestRunProfileKind.Debug],
  ] as const) {
    const debugs = kind === vscode.TestRunProfileKind.Debug;
    controller.createRunProfile(
      label,
      kind,
      async (request) => {
        const { runTests } = await import("./runs.js");
        // A probe finds all of its children in one go.
        const items = new Set(request.include?.map((item) => item.parent ?? item) ?? (await tests.all()));
        const wanted = [...items].filter((item) => !request.exclude?.includes(item) && (!debugs || isScenario(item)));
        const isWidened = request.include?.some(({ parent }) => parent);
        const run = controller.createTestRun(
          isWidened ? new vscode.TestRunRequest(wanted, request.exclude, request.profile) : request,
        );
        await runTests(wanted, run, kind, { replays, holes, controller });
      },
      true,
      debugs ? SCENARIO_TAG : undefined,
    );
  }
  return vscode.Disposable.from(tests, controller);
}
