// A slide's type grows with the room that it has. Zen Mode is used since it alone puts back just what it hid.
import * as vscode from "vscode";

export async function takeWholeWindow(): Promise<void> {
  // There is only a toggle to enter it with.
  await giveWindowBack();
  await vscode.commands.executeCommand("workbench.action.toggleZenMode");
  if (vscode.workspace.getConfiguration("zenMode").get("centerLayout"))
    await vscode.commands.executeCommand("workbench.action.toggleCenteredLayout");
}

export async function giveWindowBack(): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.exitZenMode");
}
