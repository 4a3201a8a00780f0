// What an import would change, as a difference that is no file: Auto Save cannot put it in force.
import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";

const SCHEME = "gatehouse-import";

let decide: ((isAccepted: boolean) => void) | undefined;

/** For the button in the preview's title bar, which is still there when the notification has gone. */
export function acceptPreview(): void {
  decide?.(true);
}

/** Whether the person accepts it. Closing the preview is a no. `ask` is called once it is in view. */
export async function previewImport(
  file: string,
  texts: { before: string; after: string },
  ask: () => Promise<boolean | undefined>,
): Promise<boolean> {
  decide?.(false);
  const id = randomUUID();
  const uriOf = (side: keyof typeof texts) =>
    vscode.Uri.from({ scheme: SCHEME, path: `/${side}/${basename(file)}`, query: id });
  const { tabGroups } = vscode.window;
  const tabs = () =>
    tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.query === id);
  let answer: (isAccepted: boolean) => void;
  const answered = new Promise<boolean>((resolve) => (decide = answer = resolve));
  const listeners = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path }) => (path.startsWith("/before/") ? texts.before : texts.after),
    }),
    tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && tabs().length === 0 && answer(false)),
  );
  try {
    const title = `${basename(file)} (import preview)`;
    await vscode.commands.executeCommand("vscode.diff", uriOf("before"), uriOf("after"), title, { preview: false });
    void ask().then((isAccepted) => isAccepted !== undefined && answer(isAccepted));
    return await answered;
  } finally {
    listeners.dispose();
    await tabGroups.close(tabs());
  }
}
