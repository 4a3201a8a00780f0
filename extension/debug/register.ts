// The debug type `gatehouse`. It needs no launch.json.
import { isAbsolute, join } from "node:path";
import * as vscode from "vscode";
import { isScenarioFile, scenarioName } from "../../sandbox/config/locate.js";
import type { Logs } from "../logs.js";
import { plainText, showError } from "../notify.js";
import { scenarioFileOf } from "../replays.js";
import type { Sandbox } from "../sandbox.js";
import type { CallsView } from "../views/calls.js";

const TYPE = "gatehouse";

export function registerDebugger(sandbox: Sandbox, logs: Logs, calls: CallsView): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, {
      async createDebugAdapterDescriptor({ id, configuration }) {
        const { DebugTunnel } = await import("./tunnel.js");
        // A replay and live calls go to the workspace's history, so that is what the panel has to show.
        if (configuration["callId"] === undefined) logs.close();
        return new vscode.DebugAdapterInlineImplementation(new DebugTunnel(id, sandbox, logs, calls));
      },
    }),
    vscode.debug.registerDebugConfigurationProvider(TYPE, {
      // With no launch.json, F5 comes with an empty configuration.
      resolveDebugConfiguration: (_folder, given) =>
        given.type ? given : { ...given, type: TYPE, request: "launch", name: "Gatehouse" },
      resolveDebugConfigurationWithSubstitutedVariables: (folder, given) =>
        withScenario(given, folder).catch((error: unknown) => {
          showError(error);
          return undefined;
        }),
    }),
  );
}

export function debugCommands(logs: Logs) {
  const start = (configuration: { request: string; name: string } & Record<string, unknown>) =>
    vscode.debug.startDebugging(undefined, { type: TYPE, ...configuration });
  return {
    async debug(target?: unknown): Promise<void> {
      const scenario = await scenarioFileOf(target);
      if (scenario !== undefined) await start({ request: "launch", name: plainText(scenarioName(scenario)), scenario });
    },
    async debugCall(callId?: unknown): Promise<void> {
      const row = typeof callId === "string" ? logs.shown.row(callId) : undefined;
      if (!row) throw new Error("This call is no longer in the history.");
      await start({ request: "launch", name: `Recorded ${row.tool.replace(/[^\w.-]/g, "_")}`, callId });
    },
    attach: () => start({ request: "attach", name: "Live calls" }),
  };
}

/** Turns a name or a relative path into a file. With neither it is the open scenario, or one that the person picks. */
async function withScenario(
  given: vscode.DebugConfiguration,
  folder: vscode.WorkspaceFolder | undefined,
): Promise<vscode.DebugConfiguration | undefined> {
  if (given.request === "attach" || given["callId"] !== undefined) return given;
  const wanted: unknown = given["scenario"] ?? vscode.window.activeTextEditor?.document.uri.fsPath;
  const isFile = typeof wanted === "string" && isScenarioFile(wanted);
  const isName = typeof wanted === "string" && !/[\\/]/.test(wanted);
  const scenario = await scenarioFileOf(
    isFile
      ? vscode.Uri.file(isAbsolute(wanted) ? wanted : join(folder?.uri.fsPath ?? "", wanted))
      : isName
        ? wanted
        : undefined,
  );
  return scenario === undefined ? undefined : { ...given, scenario };
}
