// The setting that decides whether the live gate stops anything.
import * as vscode from "vscode";

const MODE_SETTING = "gatehouse.mode";

/** Any other value, a misspelt one too, enforces. */
export function isAuditOnly(): boolean {
  return vscode.workspace.getConfiguration().get(MODE_SETTING) === "audit-only";
}

export async function chooseMode(): Promise<void> {
  const modes = [
    { label: "enforce", detail: "A live call that is not allowed does not run" },
    { label: "audit-only", detail: "Nothing is enforced: live calls are logged, and they run whatever the verdict" },
  ];
  const placeHolder = `The mode is ${isAuditOnly() ? "audit-only" : "enforce"}. A change restarts the sandbox.`;
  const choice = await vscode.window.showQuickPick(modes, { placeHolder });
  // An untrusted workspace's own value is ignored, so it would be no use to write it there.
  const forUser = !vscode.workspace.isTrusted || !vscode.workspace.workspaceFolders;
  if (choice) await vscode.workspace.getConfiguration().update(MODE_SETTING, choice.label, forUser);
}
