import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Place } from "../../sandbox/record/record.js";
import { messageOf, visible } from "../../sandbox/util/text.js";
import type { Holes } from "../holes/holes.js";
import type { Replays } from "../replays.js";
import { SandboxError } from "../sandbox-error.js";
import { expectsNothing } from "../scenarios.js";
import { positionOf } from "../workspace.js";
import { isScenario } from "./discovery.js";
import { reportProbe } from "./probe-run.js";

/** Runs the tests one after another. A scenario's id is its file. */
export async function runTests(
  items: readonly vscode.TestItem[],
  run: vscode.TestRun,
  kind: vscode.TestRunProfileKind,
  { replays, holes, controller }: { replays: Replays; holes: Holes; controller: vscode.TestController },
): Promise<void> {
  const probe = async (item: vscode.TestItem): Promise<void> => {
    const report = await holes.probe(item.uri!.fsPath, run.token);
    if (!run.token.isCancellationRequested) reportProbe(report, item, run, controller);
  };
  const cancelled = new Promise<void>((resolve) => run.token.onCancellationRequested(() => resolve()));
  for (const item of items) run.enqueued(item);
  for (const item of items) {
    if (run.token.isCancellationRequested) break;
    run.started(item);
    // A replay may be waiting for a person, and Cancel must not wait with it.
    const outcome = !isScenario(item)
      ? probe(item)
      : kind === vscode.TestRunProfileKind.Debug
        ? debug(item, run)
        : replay(item, run, replays);
    await Promise.race([cancelled, outcome.catch((error: unknown) => reportError(item, run, error))]);
  }
  run.end();
}

async function replay(item: vscode.TestItem, run: vscode.TestRun, replays: Replays): Promise<void> {
  const began = performance.now();
  const { title, failures, configProblem } = await replays.playAsTest(item.id);
  if (run.token.isCancellationRequested) return;
  // How it went under the last good configuration says nothing of the one on disk.
  if (configProblem) {
    const message = `The configuration is broken. ${visible(configProblem.message)}`;
    const place = visible(`${vscode.workspace.asRelativePath(configProblem.file)}:${configProblem.line}`);
    run.appendOutput(`✕ ${visible(title)}\r\n  ${place}: ${message}\r\n`, undefined, item);
    return run.errored(item, located(new vscode.TestMessage(message), configProblem));
  }
  if (failures.length === 0 && expectsNothing(item.id)) {
    const place = item.uri && item.range && new vscode.Location(item.uri, item.range);
    run.appendOutput(`${visible(title)} was played, but nothing was checked: it has no expect.\r\n`, place, item);
    return run.skipped(item);
  }
  const duration = performance.now() - began;
  const lines = [`${failures.length === 0 ? "✓" : "✕"} ${title}`, ...failures.map(({ message }) => `  ${message}`)];
  run.appendOutput(lines.map((line) => `${visible(line)}\r\n`).join(""), undefined, item);
  if (failures.length === 0) return run.passed(item, duration);
  const diffs = failures.map((failure) =>
    located(
      vscode.TestMessage.diff(visible(failure.message), visible(failure.expected), visible(failure.actual)),
      failure,
    ),
  );
  run.failed(item, diffs, duration);
}

/** A person may stop anywhere, so a debug run gives the test no verdict. */
async function debug(item: vscode.TestItem, run: vscode.TestRun): Promise<void> {
  const launchId = randomUUID();
  const isOurs = (session: vscode.DebugSession): boolean => session.configuration["launchId"] === launchId;
  const subscriptions: vscode.Disposable[] = [];
  const ended = new Promise<void>((resolve) =>
    subscriptions.push(
      vscode.debug.onDidTerminateDebugSession((session) => isOurs(session) && resolve()),
      vscode.debug.onDidStartDebugSession((session) => {
        if (isOurs(session))
          subscriptions.push(run.token.onCancellationRequested(() => vscode.debug.stopDebugging(session)));
      }),
    ),
  );
  try {
    const started = await vscode.debug.startDebugging(
      vscode.workspace.getWorkspaceFolder(vscode.Uri.file(item.id)),
      { type: "gatehouse", request: "launch", name: item.label, scenario: item.id, launchId },
      { testRun: run },
    );
    if (!started) throw new Error("The debugger did not start.");
    await ended;
    run.skipped(item);
  } finally {
    for (const subscription of subscriptions) subscription.dispose();
  }
}

function reportError(item: vscode.TestItem, run: vscode.TestRun, error: unknown): void {
  if (run.token.isCancellationRequested) return;
  const lines = messageOf(error).split("\n").map(visible);
  const at = error instanceof SandboxError ? error.at : undefined;
  run.appendOutput(`✕ ${visible(item.label)}\r\n${lines.map((line) => `  ${line}\r\n`).join("")}`, undefined, item);
  // The message is shown on the line that it starts by naming.
  const message = new vscode.TestMessage(lines.join("\n").replace(at ? /^.*?:\d+:\d+: / : /^/, ""));
  run.errored(item, located(message, at ?? { file: item.uri!.fsPath, line: 1, column: 1 }));
}

function located(message: vscode.TestMessage, at: Place): vscode.TestMessage {
  message.location = new vscode.Location(vscode.Uri.file(at.file), positionOf(at));
  return message;
}
