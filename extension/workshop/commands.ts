import * as vscode from "vscode";
import { scenarioFileOf } from "../replays.js";
import type { Sandbox } from "../sandbox.js";
import type { WorkshopTab } from "./tab.js";
import type { WholeWindow } from "./whole-window.js";

const VIEW_TYPE = "gatehouse.workshop";

/** Each takes a scenario's name, file or tree item. With none: the one that the tab shows, else the first story. */
export function workshopCommands(
  context: vscode.ExtensionContext,
  sandbox: Sandbox,
): Record<string, (target?: unknown) => Promise<void>> {
  let tab: WorkshopTab | undefined;
  let window: WholeWindow | undefined;

  async function fileOf(target: unknown): Promise<string | undefined> {
    const { FIRST_STORY } = await import("../../sandbox/scenario/select.js");
    return !target && tab ? tab.director.state.opened : scenarioFileOf(target ?? FIRST_STORY);
  }

  async function tabIn(panel: () => vscode.WebviewPanel): Promise<WorkshopTab> {
    const [{ WorkshopTab }, { WholeWindow }] = await Promise.all([import("./tab.js"), import("./whole-window.js")]);
    window ??= new WholeWindow(context.workspaceState);
    return (tab ??= new WorkshopTab(panel(), context, sandbox, window, () => (tab = undefined)));
  }

  async function show(target: unknown, presenting: boolean): Promise<void> {
    const file = await fileOf(target);
    if (file === undefined) return;
    const shown = await tabIn(() =>
      vscode.window.createWebviewPanel(VIEW_TYPE, "Gatehouse Workshop", vscode.ViewColumn.Active),
    );
    await shown.show(file, presenting);
  }

  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      // A tab in the background is restored only when it is shown, by when a command may have opened another.
      deserializeWebviewPanel: async (panel) => (tab ? void panel.dispose() : (await tabIn(() => panel)).restore()),
    }),
  );

  return {
    compare: (target) => show(target, false),
    present: (target) => show(target, true),
    async exportReport(target) {
      const { exportPage } = await import("./export-page.js");
      const file = await fileOf(target);
      const state = tab?.director.state;
      if (file !== undefined) await exportPage(sandbox, file, state?.opened === file ? state.setup : undefined);
    },
  };
}
