import * as vscode from "vscode";
import type { CallRow } from "../sandbox/record/row.js";
import type { Logs } from "./logs.js";
import { plainText, showError } from "./notify.js";
import type { Sandbox } from "./sandbox.js";
import type { CallsView } from "./views/calls.js";

/** Tells of a live request for approval that nobody can see. A client that keeps asking raises no second notice. */
export function registerApprovalNotice(sandbox: Sandbox, logs: Logs, calls: CallsView): vscode.Disposable {
  let raised = false;
  let startedAt = 0;

  async function raise({ id, tool, conversation }: CallRow): Promise<void> {
    raised = true;
    const message = conversation.agent
      ? `${plainText(conversation.label)} needs your approval for a call to ${plainText(tool)}.`
      : `A call to ${plainText(tool)} was denied because it needs your approval.`;
    const choice = await vscode.window.showInformationMessage(message, "Show");
    raised = false;
    if (choice) await calls.showInWorkspace(id);
  }

  return vscode.Disposable.from(
    sandbox.onStatus(({ state }) => state === "starting" && (startedAt = Date.now())),
    sandbox.onWatched((watched) => (raised &&= !watched)),
    logs.agents.onHeld((row) => raised || sandbox.watched || raise(row).catch(showError)),
    logs.workspace.onChange((change) => {
      if (typeof change === "string" || raised || sandbox.watched || sandbox.status.state !== "running") return;
      const request = change.find(
        ({ at, approval, conversation }) =>
          // A long history still comes in once the sandbox runs.
          Date.parse(at) >= startedAt &&
          approval?.state === "open" &&
          conversation.kind === "live" &&
          !conversation.agent &&
          !conversation.server,
      );
      if (request) raise(request).catch(showError);
    }),
  );
}
