import type * as vscode from "vscode";
import { FIRST_STORY } from "../../sandbox/replay/select.js";
import { AS_WRITTEN } from "../../sandbox/replay/workshop/lesson.js";
import { scenarioFileOf } from "../replays.js";
import type { Sandbox } from "../sandbox.js";
import { exportPage } from "./export-page.js";
import { WorkshopTab } from "./tab.js";

/** Each takes a scenario's name, file or tree item. With none: the one that the tab shows, else the first story. */
export function workshopCommands(
  extensionUri: vscode.Uri,
  sandbox: Sandbox,
): Record<string, (target?: unknown) => Promise<void>> {
  let tab: WorkshopTab | undefined;

  async function fileOf(target: unknown): Promise<string | undefined> {
    return !target && tab ? tab.director.stage.opened : scenarioFileOf(target ?? FIRST_STORY);
  }

  async function show(target: unknown, presenting: boolean): Promise<void> {
    const file = await fileOf(target);
    if (file === undefined) return;
    tab ??= new WorkshopTab(extensionUri, sandbox, () => (tab = undefined));
    await tab.show(file, presenting);
  }

  return {
    compare: (target) => show(target, false),
    present: (target) => show(target, true),
    async exportReport(target) {
      const file = await fileOf(target);
      const stage = tab?.director.stage;
      if (file !== undefined) await exportPage(sandbox, file, stage?.opened === file ? stage.setup : AS_WRITTEN);
    },
  };
}
