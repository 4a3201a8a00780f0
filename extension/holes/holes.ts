// The holes of the workspace's configurations, each marked on the line that has to change.
import * as vscode from "vscode";
import { isBuiltIn } from "../../sandbox/editor/built-in.js";
import type { Result } from "../../sandbox/editor/protocol.js";
import { visible } from "../../sandbox/util/text.js";
import { isYaml } from "../language/documents.js";
import type { Sandbox } from "../sandbox.js";
import { watchScenarios } from "../scenario-watcher.js";
import { asEditorPath, positionOf } from "../workspace.js";

/** Long enough for a reload to end, and for a burst of saves to be probed once. */
const SETTLE_MS = 500;

export type ProbeReport = Result<"probe">;
export type PlacedHole = ProbeReport["holes"][number] & { config: string };

/** It probes again after each save while the sandbox runs, and never starts the sandbox for that. */
export class Holes implements vscode.Disposable {
  readonly #sandbox: Sandbox;
  readonly #collection = vscode.languages.createDiagnosticCollection("gatehouse probe");
  /** By configuration: the workspace's own, and any that the Testing view has probed. */
  readonly #found = new Map<string, PlacedHole[]>();
  readonly #subscriptions: vscode.Disposable[];
  #scenarioWatcher: vscode.Disposable | undefined;
  #timer: NodeJS.Timeout | undefined;
  #refreshed = Promise.resolve();
  /** Goes up with each change that may have outdated a probe under way. */
  #version = 0;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
    this.#subscriptions = [
      sandbox.on("config", ({ file }) => {
        if (file !== null && !isBuiltIn(file) && !this.#found.has(file)) this.#found.set(file, []);
        this.#probeSoon();
      }),
      sandbox.onStatus(({ state }) => {
        if (state !== "stopped" && state !== "crashed") return;
        this.#version++;
        this.#found.clear();
        this.#publish();
      }),
      // A hole's line is that of the saved text, so none is marked in a file that is being edited.
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document.uri.scheme === "file" && contentChanges.length > 0) this.#forgetIn(document.uri.fsPath);
        if (isYaml(document) && !document.isDirty) this.#probeSoon();
      }),
    ];
  }

  at({ uri }: vscode.TextDocument, { start, end }: vscode.Range): PlacedHole[] {
    return this.#all.filter(
      ({ at }) => asEditorPath(at.file) === uri.fsPath && start.line < at.line && at.line <= end.line + 1,
    );
  }

  /** For a person who asks. It opens the configuration if need be. */
  async probe(config: string, cancelled: vscode.CancellationToken): Promise<ProbeReport> {
    const report = await this.#sandbox.request("probe", { config, opens: true }, cancelled);
    this.#take(config, report.holes);
    return report;
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#scenarioWatcher?.dispose();
    vscode.Disposable.from(this.#collection, ...this.#subscriptions).dispose();
  }

  get #all(): PlacedHole[] {
    return [...this.#found.values()].flat();
  }

  #probeSoon(): void {
    if (this.#found.size === 0) return;
    this.#scenarioWatcher ??= watchScenarios(
      () => [],
      () => this.#probeSoon(),
    );
    const version = ++this.#version;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => void (this.#refreshed = this.#refreshed.then(() => this.#refresh(version))),
      SETTLE_MS,
    );
  }

  async #refresh(version: number): Promise<void> {
    for (const config of this.#found.keys()) {
      if (version !== this.#version) return;
      // One that does not load has no holes to show, and Problems says why.
      const report = await this.#sandbox.request("probe", { config, opens: false }, null).catch(() => undefined);
      if (version === this.#version) this.#take(config, report?.holes ?? []);
    }
  }

  #take(config: string, holes: ProbeReport["holes"]): void {
    const edited = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.fsPath);
    const placed = holes.filter(({ at }) => !edited.includes(asEditorPath(at.file)));
    this.#found.set(
      config,
      placed.map((hole) => ({ ...hole, config })),
    );
    this.#publish();
  }

  #forgetIn(file: string): void {
    const isElsewhere = ({ at }: PlacedHole): boolean => asEditorPath(at.file) !== file;
    if (this.#all.every(isElsewhere)) return;
    for (const [config, holes] of this.#found) this.#found.set(config, holes.filter(isElsewhere));
    this.#publish();
  }

  #publish(): void {
    this.#collection.clear();
    this.#collection.set(this.#all.map((hole) => [vscode.Uri.file(hole.at.file), [diagnosticOf(hole)]]));
  }
}

export function diagnosticOf({ at, message, advice }: PlacedHole): vscode.Diagnostic {
  const range = new vscode.Range(positionOf(at), positionOf(at));
  const diagnostic = new vscode.Diagnostic(range, visible(`${message} ${advice}`), vscode.DiagnosticSeverity.Warning);
  diagnostic.source = "gatehouse probe";
  return diagnostic;
}
