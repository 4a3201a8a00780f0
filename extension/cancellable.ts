import * as vscode from "vscode";

/** Shows long work in a notification with a Cancel button. Gives undefined if the person cancels. */
export function cancellable<T>(
  title: string,
  work: (cancelled: vscode.CancellationToken, say: (message: string) => void) => Promise<T>,
): Thenable<T | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (progress, cancelled) => {
    try {
      const result = await work(cancelled, (message) => progress.report({ message }));
      return cancelled.isCancellationRequested ? undefined : result;
    } catch (error) {
      if (cancelled.isCancellationRequested) return undefined;
      throw error;
    }
  });
}
