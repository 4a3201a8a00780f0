import { dirname } from "node:path";
import * as vscode from "vscode";
import { type Config, loadConfig } from "../../sandbox/config/config.js";
import { KnownTools, type ProvidedTool } from "../../sandbox/config/known-tools.js";
import { DEMO_CONFIG, findConfig, isScenarioFile } from "../../sandbox/config/locate.js";
import type { ResultPaths } from "../../sandbox/config/result-paths.js";
import type { Payload } from "../../sandbox/editor/protocol.js";
import { checkConfig } from "../../sandbox/language/check.js";
import { salvageConfig } from "../../sandbox/language/salvage.js";
import { type Survey, distinct, identityOf, survey } from "../../sandbox/language/survey.js";
import type { Knowledge } from "../../sandbox/language/vocabulary.js";
import { unlessBroken, type Problem } from "../../sandbox/yaml/problem.js";
import { workspaceFolder } from "../workspace.js";
import { isYaml, readUnsaved } from "./documents.js";

/** What is known of the user's files: from their text, and from the sandbox, which alone may run them. */
export class Project {
  readonly #lastGood = new Map<string, Config>();
  readonly #lastConfigOf = new Map<string, string>();
  #descriptions = new Map<string, string>();
  #heard: Pick<Payload<"config">, "file" | "provided" | "allAnswered" | "resultPaths"> | undefined;
  /** Undefined while no sandbox is reporting. */
  #sandboxOnly: Problem[] | undefined;
  #survey: Survey | undefined;

  /** The configuration that the live gate follows, if the workspace has one. */
  get mainConfig(): string | undefined {
    const folder = workspaceFolder();
    const file = folder === null ? undefined : unlessBroken(() => findConfig(folder));
    return file === DEMO_CONFIG ? undefined : file;
  }

  get problems(): Problem[] {
    return distinct([...(this.#sandboxOnly ?? []), ...this.#surveyed.problems]);
  }

  /** Whether only the sandbox found it, so that an edit since the last save may have moved its place. */
  isOfSavedText(problem: Problem): boolean {
    return this.#sandboxOnly?.includes(problem) ?? false;
  }

  /** Says that some text has changed. */
  forget(): void {
    this.#survey = undefined;
  }

  update({ file, tools, provided, allAnswered, resultPaths, problems }: Payload<"config">): void {
    this.#heard = { file, provided, allAnswered, resultPaths };
    this.#descriptions = new Map(tools.map(({ name, description }) => [name, description]));
    // What the text alone shows is found again at each keystroke, and so goes without waiting for a save.
    const main = this.mainConfig;
    const inText = new Set(main ? checkConfig(main, { provided: this.#providedFor }).map(identityOf) : []);
    this.#sandboxOnly = problems.filter((problem) => !inText.has(identityOf(problem)));
    this.forget();
  }

  /** A sandbox that has ended cannot take its problems back. */
  sandboxEnded(): void {
    this.#sandboxOnly = undefined;
    this.forget();
  }

  /** Undefined for a file that is none of ours. */
  configFileOf(file: string): string | undefined {
    const known = this.#surveyed.configOf.get(file);
    if (!isScenarioFile(file)) return known;
    return known ?? this.#lastConfigOf.get(file) ?? unlessBroken(() => findConfig(dirname(file))) ?? DEMO_CONFIG;
  }

  /** Half-typed text does not load, so the last that did stands in for it. */
  knowledgeOf(configFile: string): Knowledge {
    const good =
      unlessBroken(() => loadConfig(configFile, readUnsaved)) ??
      this.#lastGood.get(configFile) ??
      unlessBroken(() => loadConfig(configFile));
    if (good) this.#lastGood.set(configFile, good);
    const config = good ?? salvageConfig(configFile, readUnsaved);
    const heard = configFile === this.#heard?.file ? this.#heard : undefined;
    const tools = new KnownTools(config, heard?.provided, heard?.allAnswered);
    return { config, tools, descriptions: heard && this.#descriptions };
  }

  /** Whether an open file needs the tools of modules or servers, which only the sandbox can list. */
  get needsSandbox(): boolean {
    const main = this.mainConfig;
    return main !== undefined && this.#surveyed.configOf.has(main) && !this.knowledgeOf(main).tools.complete;
  }

  /** Only a whole list, since a check takes a name that is not on it for a mistake. */
  readonly #providedFor = ({ file }: { file: string }): readonly ProvidedTool[] | undefined =>
    file === this.#heard?.file && this.#heard.allAnswered ? this.#heard.provided : undefined;

  readonly #resultsFor = ({ file }: { file: string }): ResultPaths | undefined =>
    file === this.#heard?.file ? new Map(this.#heard.resultPaths) : undefined;

  get #surveyed(): Survey {
    if (this.#survey) return this.#survey;
    const open = vscode.workspace.textDocuments.filter(isYaml).map(({ uri }) => uri.fsPath);
    const main = this.mainConfig;
    if (main && this.#sandboxOnly) open.push(main);
    this.#survey = survey(open, main, { read: readUnsaved, provided: this.#providedFor, results: this.#resultsFor });
    for (const [file, config] of this.#survey.configOf) this.#lastConfigOf.set(file, config);
    return this.#survey;
  }
}
