import * as vscode from "vscode";
import type { Logs } from "../logs.js";
import { count } from "../panel/parts/format.js";
import type { Sandbox } from "../sandbox.js";
import type { CallsView } from "../views/calls.js";

/** Shows a transcript's calls in the wide panel as they are judged. With no file, the person picks one. */
export async function reviewTranscript(sandbox: Sandbox, logs: Logs, calls: CallsView, given?: vscode.Uri) {
  const filters = { Conversations: ["jsonl", "json"], "All files": ["*"] };
  const uri = given ?? (await vscode.window.showOpenDialog({ title: "Review Conversation", filters }))?.[0];
  if (!uri) return;
  if (uri.scheme !== "file") throw new Error("Only a conversation on disk can be reviewed. Save it as a file first.");

  const options = {
    location: vscode.ProgressLocation.Notification,
    title: "Reviewing the conversation",
    cancellable: true,
  };
  const callToShow = await vscode.window.withProgress(options, (progress, cancelled) => {
    const listener = sandbox.on("health", ({ health: { review } }) => {
      if (review) progress.report({ message: count(review.allowed + review.asked + review.blocked, "call") });
    });
    return logs.review(uri.fsPath, () => calls.openInEditor(), cancelled).finally(() => listener.dispose());
  });
  // The person may have gone back to the workspace meanwhile.
  if (callToShow !== null && logs.shown.row(callToShow)) calls.reveal(callToShow);
}
