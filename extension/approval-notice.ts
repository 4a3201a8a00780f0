import * as vscode from "vscode";
import type { CallRow } from "../sandbox/record/row.js";
import type { Logs } from "./logs.js";
import { plainText, showError } from "./notify.js";
import type { Sandbox } from "./sandbox.js";
import type { CallsView } from "./views/calls.js";

/** Tells of a live request for approval that nobody can see. A client that keeps asking raises no second notice. */
export function registerApprovalNotice(sandbox: Sandbox, logs: Logs, calls: CallsView): vscode.Disposable {
  let raised = false;

  async function raise({ id, tool }: CallRow): Promise<void> {
    raised = true;
    const message = `A call to ${plainText(tool)} was denied because it needs your approval.`;
    const choice = await vscode.window.showInformationMessage(message, "Show");
    raised = false;
    if (!choice) return;
    logs.close();
    await calls.show();
    calls.reveal(id);
  }

  return vscode.Disposable.from(
    sandbox.onWatched((watched) => (raised &&= !watched)),
    logs.workspace.onChange((change) => {
      // The history is loaded while the sandbox is still starting.
      if (typeof change === "string" || raised || sandbox.watched || sandbox.status.state !== "running") return;
      const request = change.find(
        ({ approval, conversation }) => approval?.state === "open" && conversation.kind === "live",
      );
      if (request) raise(request).catch(showError);
    }),
  );
}
