import { homedir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import { isScenarioFile } from "../sandbox/config/locate.js";
import type { History } from "./history.js";
import type { Sandbox } from "./sandbox.js";
import { workspaceFolder } from "./workspace.js";

const NAME_WORDS = 6;
const NAME_CHARACTERS = 60;

/** Asks where to save a call's turn as a scenario, writes it there and opens it. */
export async function saveTurn(sandbox: Sandbox, history: History, callId: string): Promise<void> {
  const records = await history.recordsToEndOfTurn(callId);
  // An agent may never report on a call.
  if (records.some(({ pending, dispatchedBy }) => pending && !dispatchedBy))
    throw new Error("A call of this conversation is still under way. Save the turn once it has ended.");

  const name = `${fileNameFor(records.at(-1)?.userSaid ?? "")}.scenario.yaml`;
  await saveScenario("Save Turn as Scenario", join(workspaceFolder() ?? homedir(), name), (file) =>
    sandbox.request("saveTurn", { records, file }, null),
  );
}

export async function saveScenario(
  title: string,
  suggested: string,
  scenarioFor: (file: string) => Promise<{ text: string }>,
): Promise<void> {
  const uri = await vscode.window.showSaveDialog({ title, defaultUri: vscode.Uri.file(suggested) });
  if (!uri) return;
  const { text } = await scenarioFor(uri.fsPath);
  await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  await vscode.window.showTextDocument(uri, { preview: false });
  if (!isScenarioFile(uri.fsPath))
    void vscode.window.showWarningMessage("Saved. To be found as a scenario, its name must end in .scenario.yaml.");
}

function fileNameFor(userSaid: string): string {
  const words = userSaid.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["recorded", "turn"];
  return Array.from(words.slice(0, NAME_WORDS).join("-")).slice(0, NAME_CHARACTERS).join("");
}
