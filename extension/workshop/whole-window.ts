// A slide's type grows with the room that it has. Zen Mode is used since it alone puts back just what it hid.
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import * as z from "zod";

const KEPT_AS = "workshop.window";

const groupSchema = z.looseObject({
  get groups() {
    return z.array(groupSchema).optional();
  },
});
type Group = z.infer<typeof groupSchema>;
const beforeSchema = z.object({ version: z.literal(1), wasZen: z.boolean(), layout: groupSchema });

/** Lends the whole window to the slides. How it was is kept in the workspace's state, to outlast a reload. */
export class WholeWindow {
  readonly #kept: vscode.Memento;
  #isTaken = false;
  #changing: Promise<unknown> = Promise.resolve();

  constructor(kept: vscode.Memento) {
    this.#kept = kept;
  }

  /** One change at a time, since each is a row of toggles. */
  use(wanted: boolean): Promise<void> {
    const changed = this.#changing.then(() => (wanted ? this.#take() : this.#giveBack()));
    this.#changing = changed.catch(() => {});
    return changed;
  }

  get #before() {
    return beforeSchema.safeParse(this.#kept.get(KEPT_AS)).data;
  }

  async #take(): Promise<void> {
    if (this.#isTaken) return;
    this.#isTaken = true;
    // No API tells whether Zen Mode is on, but leaving it changes the editors' sizes.
    const layout = await currentLayout();
    await run("exitZenMode");
    const wasZen = !isDeepStrictEqual(layout, await currentLayout());
    await this.#kept.update(KEPT_AS, this.#before ?? { version: 1, wasZen, layout });
    await run("toggleZenMode");
    await toggleZenCentring();
    if (editorsIn(layout) > 1) await run("maximizeEditorHideSidebar");
  }

  async #giveBack(): Promise<void> {
    const before = this.#before;
    if (!before) return;
    if (this.#isTaken) await toggleZenCentring();
    this.#isTaken = false;
    if (!before.wasZen) await run("exitZenMode");
    if (editorsIn(before.layout) > 1) {
      // Unlike the toggle, this never maximizes a group.
      await run("evenEditorWidths");
      if (editorsIn(await currentLayout()) === editorsIn(before.layout))
        await vscode.commands.executeCommand("vscode.setEditorLayout", before.layout);
    }
    await this.#kept.update(KEPT_AS, undefined);
  }
}

const run = (action: string) => vscode.commands.executeCommand(`workbench.action.${action}`);
const currentLayout = () => vscode.commands.executeCommand<Group>("vscode.getEditorLayout");
const editorsIn = ({ groups }: Group): number => groups?.reduce((sum, group) => sum + editorsIn(group), 0) ?? 1;

async function toggleZenCentring(): Promise<void> {
  if (vscode.workspace.getConfiguration("zenMode").get("centerLayout")) await run("toggleCenteredLayout");
}
