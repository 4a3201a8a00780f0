import type { ArgumentsDraft } from "../live/schema-fields.js";
import type { LiveState, LiveForm, LiveTool } from "../messages.js";

/** What the person has opened and typed, which outlives the page. */
export interface ControlsView {
  form: LiveForm | null;
  /** The tool that is called or reviewed. */
  tool: string | null;
  userSaid: string;
  clientId: string | null;
  drafts: [tool: string, draft: ArgumentsDraft][];
}

const UNTOUCHED: ControlsView = { form: null, tool: null, userSaid: "", clientId: null, drafts: [] };

/** The forms that act on the live gate. */
export class ControlsModel {
  /** Null on a page that has no gate behind it. */
  live: LiveState | null = null;
  view: ControlsView;
  /** Goes up each time that the open form should take the focus. A rebuilt page leaves the focus alone. */
  openCount = 0;
  readonly #changed: () => void;

  constructor(saved: ControlsView | undefined, changed: () => void) {
    this.view = saved ?? UNTOUCHED;
    this.#changed = changed;
  }

  toolNamed(name: string | null): LiveTool | undefined {
    return this.live?.tools.find((tool) => tool.name === name);
  }

  open(form: LiveForm, tool = this.view.tool): void {
    this.openCount++;
    this.update({ form, tool });
  }

  update(changes: Partial<ControlsView>): void {
    this.view = { ...this.view, ...changes };
    this.#changed();
  }

  draftOf(tool: string): ArgumentsDraft | undefined {
    return new Map(this.view.drafts).get(tool);
  }

  write(tool: string, draft: ArgumentsDraft): void {
    this.update({ drafts: [...new Map(this.view.drafts).set(tool, draft)] });
  }
}
