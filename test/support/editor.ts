// A real editor with the packaged extension installed, for tests that click and read as a person would.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { type CodeServer, startCodeServer } from "./code-server.js";
import { eventually } from "./eventually.js";
import { type Files, tempFolder, writeFiles } from "./temp-folder.js";
import { installedExtension } from "./vsix.js";
import { watcherProbe } from "./watcher-probe.js";
import { webviewOver } from "./webview.js";
import { closeWorkbenchPage, openWorkbenchPage } from "./workbench-page.js";

const THEMES = {
  dark: "Dark Modern",
  light: "Light Modern",
  "high-contrast": "Default High Contrast",
  "high-contrast-light": "Default High Contrast Light",
};

export interface EditorOptions {
  /** The workspace's files. Without this, no folder is open. */
  files?: Files;
  /** User settings. */
  settings?: Record<string, unknown>;
  /** The files of a second extension, for what only an extension can do. */
  companion?: Files;
  /** Whether the folder starts out untrusted. */
  workspaceTrust?: boolean;
  /** Whether all of the editor's own extensions are there, such as Git and the JavaScript debugger. */
  allBuiltIns?: boolean;
  theme?: keyof typeof THEMES;
  viewport?: { width: number; height: number };
}

export const OPEN_EDITORS = new Set<Editor>();

export async function openEditor(options: EditorOptions = {}): Promise<Editor> {
  const { files, settings, companion, theme = "dark", viewport = { width: 1400, height: 900 } } = options;
  const folder = files && join(tempFolder(), "workspace");
  if (folder) writeFiles(folder, files);

  const probe = folder ? watcherProbe() : undefined;
  const server = await startCodeServer({
    extensions: installedExtension(),
    allBuiltIns: options.allBuiltIns,
    extraBuiltIn: probe?.extension,
    workspaceTrust: options.workspaceTrust,
    settings: { "workbench.colorTheme": THEMES[theme], ...settings },
  });
  const page = await openWorkbenchPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
  const editor = new Editor(page, folder, server);
  OPEN_EDITORS.add(editor);
  try {
    // `ew` asks for an empty window.
    const query = new URLSearchParams(folder ? { folder } : { ew: "true" });
    if (companion) {
      const path = `vscode-remote://${server.address}${encodeURI(tempFolder(companion))}`;
      query.set("payload", JSON.stringify([["extensionDevelopmentPath", path]]));
    }
    await page.goto(`http://${server.address}/?${query}`);
    await editor.activityBarIcon.waitFor();
    await probe?.isWatching();
    return editor;
  } catch (error) {
    await editor.close();
    throw error;
  }
}

/** One step in the page, so that a failure means that nothing was chosen, and it is safe to start over. */
function clickIfShown(row: HTMLElement): void {
  if (!row.checkVisibility()) throw new Error(`The list closed before "${row.textContent}" was chosen.`);
  row.click();
}

export class Editor {
  constructor(
    readonly page: Page,
    /** The workspace on disk, if a folder is open. */
    readonly folder: string | undefined,
    private readonly server: CodeServer,
  ) {}

  get home(): string {
    return this.server.home;
  }

  get activityBarIcon(): Locator {
    return this.page.locator(".part.activitybar").getByRole("tab", { name: "Gatehouse" });
  }

  get statusBarItem(): Locator {
    return this.page.locator(".statusbar-item", { hasText: "Gatehouse" });
  }

  /** A view of the side bar, by its title. */
  view(title: string): Locator {
    return this.page.locator(".part.sidebar .pane", { has: this.page.locator(`.pane-header h3:text-is("${title}")`) });
  }

  /** Runs a command by its whole title in the Command Palette, and makes these choices in the lists that it opens. */
  runCommand(title: string, ...choices: string[]): Promise<void> {
    return this.quickOpen(`>${title}`, title, choices);
  }

  // A young window is still adding commands, and a webview that is given the focus late takes a key or closes a list.
  private quickOpen(query: string, label: string, choices: string[] = []): Promise<void> {
    return eventually(async () => {
      // Keys must reach the workbench, not a webview that happens to have the focus.
      await this.page.locator(".part.statusbar").focus();
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(query, { timeout: 5000 });
      await this.choice(label).evaluate(clickIfShown, undefined, { timeout: 5000 });
      for (const choice of choices) await this.choice(choice).evaluate(clickIfShown);
    });
  }

  private choice(label: string): Locator {
    return this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first();
  }

  /** Chooses from the quick pick that is open. */
  async pick(label: string): Promise<void> {
    await this.choice(label).click();
  }

  /**
   * Accepts the save dialog once it suggests this file, under another name if one is given. It stays in that folder:
   * an OK that comes during a change of folder can be cancelled, and the dialog then ignores every later one.
   */
  async saveAs(suggested: string, name?: string): Promise<void> {
    const dialog = this.page.locator(".quick-input-widget");
    const path = dialog.locator(".quick-input-box input");
    await eventually(async () => assert.equal(await path.inputValue(), suggested));
    if (name) await path.fill(join(dirname(suggested), name));
    await dialog.getByRole("button", { name: "OK" }).click();
  }

  /** Opens the quick fixes at the cursor, again and again until this one is among them. */
  async listActions(title: string | RegExp): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      // Not by its key, which takes the first fix if the last try's list has opened meanwhile.
      await this.runCommand("Quick Fix...");
      await this.page.locator(".action-widget").getByText(title).waitFor({ timeout: 5000 });
    });
  }

  /** Chooses from the list of quick fixes that is open. A layer over it takes every click until the pointer has moved. */
  async chooseAction(title: string): Promise<void> {
    const action = this.page.locator(".action-widget").getByText(title, { exact: true });
    await action.hover({ force: true });
    await action.click();
  }

  /** Opens a file of the workspace in the first editor group, with the cursor at this place. */
  async openFile(name: string, line = 1, column = 1): Promise<void> {
    await this.runCommand("View: Focus First Editor Group");
    await this.quickOpen(`${name}:${line}:${column}`, name);
    await this.page.locator(".statusbar-item", { hasText: `Ln ${line}, Col ${column}` }).waitFor();
    await this.page.locator(".editor-group-container.active .tab.active", { hasText: name }).waitFor();
  }

  async openSideBar(): Promise<void> {
    // As the extension activates, the Testing icon takes this one's place, and may take the click too.
    await eventually(async () => {
      // A click on the icon of the open container would close it.
      if ((await this.activityBarIcon.getAttribute("aria-expanded")) !== "true") await this.activityBarIcon.click();
      await this.view("Calls").waitFor({ timeout: 5000 });
    });
  }

  async callsInSideBar(): Promise<FrameLocator> {
    await this.openSideBar();
    return webviewOver(this.view("Calls"));
  }

  async callsInTab(): Promise<FrameLocator> {
    await this.runCommand("Gatehouse: Open Calls in Editor");
    return webviewOver(this.page.locator(".editor-group-container.active"));
  }

  /** The status bar's text may be the same while it starts, so this goes by the tooltip. */
  sandboxIsRunning(): Promise<void> {
    return this.page.locator('.statusbar-item[aria-label*="The sandbox is running"]').waitFor();
  }

  get sandboxPids(): number[] {
    return this.server.group.find("gatehouse.cjs");
  }

  /** Waits for this editor's one sandbox process, and gives its id. */
  sandboxPid(): Promise<number> {
    return eventually(() => {
      const pids = this.sandboxPids;
      if (pids.length !== 1) throw new Error(`Expected one sandbox process, found ${pids.length}.`);
      return pids[0];
    });
  }

  /** Reloads the window. Webviews are made anew, so ask for their frames again. */
  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.runCommand("Developer: Reload Window")]);
    await this.activityBarIcon.waitFor();
  }

  async screenshot(path: string): Promise<void> {
    await this.page.screenshot({ path, animations: "disabled" });
  }

  async close(): Promise<void> {
    OPEN_EDITORS.delete(this);
    await closeWorkbenchPage(this.page);
    this.server.group.end();
  }
}
