import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { isScenarioFile } from "../../sandbox/config/locate.js";
import { plainText } from "../notify.js";
import { watchScenarios } from "../scenario-watcher.js";
import { CONFIG_GLOB, SCENARIO_GLOB, watchFiles } from "../workspace.js";

export const SCENARIO_TAG = new vscode.TestTag("scenario");

export function isScenario({ tags }: vscode.TestItem): boolean {
  return tags.includes(SCENARIO_TAG);
}

/** Keeps a test for each scenario, and a probe for each configuration. The workspace is not searched until the Testing view asks. */
export class ScenarioTests implements vscode.Disposable {
  readonly #controller: vscode.TestController;
  readonly #subscriptions: vscode.Disposable[];
  #watching = false;

  constructor(controller: vscode.TestController) {
    this.#controller = controller;
    controller.resolveHandler = controller.refreshHandler = async () => {
      await this.all();
    };
    // An open scenario needs its button in the gutter, whether or not the view was ever shown.
    const opened = ({ uri }: vscode.TextDocument): void => {
      if (uri.scheme !== "file" || !isScenarioFile(uri.fsPath)) return;
      this.#watch();
      void this.#update(uri);
    };
    this.#subscriptions = [
      vscode.workspace.onDidOpenTextDocument(opened),
      vscode.workspace.onDidSaveTextDocument(opened),
    ];
    for (const document of vscode.workspace.textDocuments) opened(document);
  }

  /** The workspace's scenarios and then its probes, as they are on disk now. */
  async all(): Promise<vscode.TestItem[]> {
    this.#watch();
    const found = await vscode.workspace.findFiles(SCENARIO_GLOB, "**/node_modules/**");
    this.#dropDeleted();
    const items = await Promise.all(found.map((uri) => this.#update(uri)));
    const scenarios = items.filter((item) => item !== undefined).toSorted((a, b) => a.id.localeCompare(b.id));
    return [...scenarios, ...(await this.#probesFor(scenarios))];
  }

  dispose(): void {
    for (const subscription of this.#subscriptions) subscription.dispose();
  }

  #watch(): void {
    if (this.#watching) return;
    this.#watching = true;
    const listed = (): string[] => Array.from(this.#controller.items, ([, { uri }]) => uri!.fsPath);
    const refresh = (): void => void this.all();
    this.#subscriptions.push(watchScenarios(listed, refresh), watchFiles(CONFIG_GLOB, refresh));
  }

  #dropDeleted(): void {
    for (const [id, { uri }] of Array.from(this.#controller.items))
      if (!existsSync(uri!.fsPath)) this.#controller.items.delete(id);
  }

  async #probesFor(scenarios: readonly vscode.TestItem[]): Promise<vscode.TestItem[]> {
    const { ownConfigsOf } = await import("../scenarios.js");
    const probes = ownConfigsOf(scenarios.map(({ id }) => id)).map((file) => {
      const [id, uri] = [`probe ${file}`, vscode.Uri.file(file)];
      const item = this.#controller.items.get(id) ?? this.#controller.createTestItem(id, "Probe for holes", uri);
      item.description = plainText(vscode.workspace.asRelativePath(uri));
      if (!this.#controller.items.get(id)) this.#controller.items.add(item);
      return item;
    });
    for (const [id, item] of Array.from(this.#controller.items))
      if (!isScenario(item) && !probes.includes(item)) this.#controller.items.delete(id);
    return probes;
  }

  async #update(uri: vscode.Uri): Promise<vscode.TestItem | undefined> {
    const { expectsNothing, headOf } = await import("../scenarios.js");
    const file = uri.fsPath;
    if (!existsSync(file)) {
      this.#controller.items.delete(file);
      return undefined;
    }
    const known = this.#controller.items.get(file);
    const item = known ?? this.#controller.createTestItem(file, "", uri);
    const { title, start } = headOf(file);
    item.tags = [SCENARIO_TAG];
    item.label = plainText(title);
    item.description = `${expectsNothing(file) ? "checks nothing · " : ""}${plainText(vscode.workspace.asRelativePath(uri))}`;
    item.range = new vscode.Range(start, start);
    if (!known) this.#controller.items.add(item);
    return item;
  }
}
