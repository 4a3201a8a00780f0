// The quick fixes of a hole: close it, or save it as a scenario.
import { dirname, join } from "node:path";
import * as vscode from "vscode";
import type { Json } from "../../sandbox/util/json.js";
import { applyEdit } from "../fixes/apply-edit.js";
import { plainText, showError } from "../notify.js";
import type { Sandbox } from "../sandbox.js";
import { type Holes, type PlacedHole, diagnosticOf } from "./holes.js";

const [CLOSE, SAVE] = ["gatehouse.closeHole", "gatehouse.saveHole"];

export function registerHoleActions(holes: Holes, sandbox: Sandbox): vscode.Disposable {
  const close = async ({ config, key }: PlacedHole): Promise<void> =>
    applyEdit(await sandbox.request("closeHole", { config, key }), sandbox);
  const save = async ({ config, key, name }: PlacedHole): Promise<void> =>
    (await import("../save-turn.js")).saveScenario("Save Hole as Scenario", join(dirname(config), name), (file) =>
      sandbox.request("holeScenario", { config, key, file }),
    );
  const provider: vscode.CodeActionProvider = {
    provideCodeActions: (document, range) =>
      holes
        .at(document, range)
        .flatMap((hole) => [
          ...(hole.fix ? [actionOf(`Close the hole: ${closingWords(hole, hole.fix.value)}`, CLOSE, hole)] : []),
          actionOf(`Save the hole in ${hole.argument} as a scenario…`, SAVE, hole),
        ]),
  };
  return vscode.Disposable.from(
    vscode.languages.registerCodeActionsProvider({ scheme: "file" }, provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    vscode.commands.registerCommand(CLOSE, (hole: PlacedHole) => close(hole).catch(showError)),
    vscode.commands.registerCommand(SAVE, (hole: PlacedHole) => save(hole).catch(showError)),
  );
}

function closingWords({ cause, argument, carrier }: PlacedHole, value: Json): string {
  if (cause === "unguarded") return `guard ${argument}`;
  if (cause === "trusted") return `stop trusting ${carrier.field} of ${carrier.tool}`;
  return `let ${argument} be only ${(value as string[]).join(", ")}`;
}

function actionOf(title: string, command: string, hole: PlacedHole): vscode.CodeAction {
  const action = new vscode.CodeAction(plainText(title), vscode.CodeActionKind.QuickFix);
  action.diagnostics = [diagnosticOf(hole)];
  action.command = { title, command, arguments: [hole] };
  return action;
}
