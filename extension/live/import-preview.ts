// What an import would change, in a document that is no file: Auto Save cannot put it in force.
import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";

const SCHEME = "gatehouse-import";
const ALREADY_ACCEPTED = "This import was already accepted. To take it back, remove its lines from the configuration.";
const ALREADY_DISCARDED = "This import's preview was closed, so nothing was written. Import again.";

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
  const isOurs = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputTextDiff
      ? input.modified.query === id
      : input instanceof vscode.TabInputText && input.uri.query === id;
  const tabs = () => tabGroups.all.flatMap((group) => group.tabs).filter(isOurs);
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
    const options = { preview: false };
    if (texts.before === "") await vscode.commands.executeCommand("vscode.open", uriOf("after"), options, title);
    else await vscode.commands.executeCommand("vscode.diff", uriOf("before"), uriOf("after"), title, options);
    void ask().then(async (isAccepted) => {
      if (isAccepted === undefined) return;
      answer(isAccepted);
      // A notification cannot be taken down, so it may be clicked after the preview has been answered.
      if ((await answered) !== isAccepted)
        void vscode.window.showInformationMessage(isAccepted ? ALREADY_DISCARDED : ALREADY_ACCEPTED);
    });
    return await answered;
  } finally {
    listeners.dispose();
    await tabGroups.close(tabs());
  }
}
