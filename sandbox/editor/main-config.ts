import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { providedTools } from "../config/known-tools.js";
import { DEMO_CONFIG, findConfig } from "../config/locate.js";
import type { LiveGate } from "../runtime/live-gate.js";
import { reportError } from "../runtime/report-error.js";
import type { RunningConfig } from "../runtime/running-config.js";
import { InputError, type Problem, formatProblem, shortPath } from "../yaml/problem.js";
import type { Configs, Opening } from "./configs.js";
import type { Emit, Payload } from "./protocol.js";
import type { RecentCalls } from "./recent-calls.js";
import { recentResultPaths } from "./recent-results.js";
import { summarizeServers, summarizeTools } from "./tool-summaries.js";

/** A burst of calls is looked at once. */
const RESULTS_PAUSE_MS = 500;

interface MainConfigOptions {
  folder: string | null;
  configs: Configs;
  recent: RecentCalls;
  emit: Emit;
  openGate: (running: RunningConfig) => LiveGate;
  /** What is on disk is now in force. */
  onReloaded: () => Promise<void>;
}

/** Keeps the workspace's own configuration in force for the live gate, and tells the extension how it stands. */
export class MainConfig {
  readonly #options: MainConfigOptions;
  #live: LiveGate | undefined;
  #reloaded: Promise<unknown> = Promise.resolve();
  #reported = "";
  /** Why the configuration on disk is not the one in force. */
  #error: InputError | undefined;
  /** The file that was last found for the workspace. */
  #file = DEMO_CONFIG;
  /** The first error since the last reload that a module did not catch. */
  #uncaught: Problem | undefined;
  #resultsTimer: NodeJS.Timeout | undefined;
  #reportedResults = "";

  constructor(options: MainConfigOptions) {
    this.#options = options;
    options.configs.on("source", (file) => options.emit("sources", { files: [file] }));
    options.configs.on("uncaught", (problem) => {
      this.#uncaught ??= problem;
      this.#report({ onlyIfChanged: true });
    });
    options.recent.onAnswered = ({ tool }) => {
      if (this.#resultsTimer || !this.#live?.config.bindings.get(tool)?.returns.length) return;
      this.#resultsTimer = setTimeout(() => this.#reportResults(), RESULTS_PAUSE_MS).unref();
    };
  }

  get live(): LiveGate | undefined {
    return this.#live;
  }

  async open(): Promise<void> {
    await this.#openMain();
    this.#report();
  }

  /** The configuration that the live gate follows. */
  get running(): RunningConfig | undefined {
    return this.#options.configs.inForce(this.#live?.config.file);
  }

  /** Resolves once the reloads that have been asked for are done. */
  get reloaded(): Promise<unknown> {
    return this.#reloaded;
  }

  requireGate(): LiveGate {
    if (!this.#live) throw new Error("No configuration is in force. Fix it first.");
    return this.#live;
  }

  /** One at a time, so that a slow module cannot put an older state in force after a newer one. */
  reload(changed?: string): Promise<null> {
    const reloaded = this.#reloaded.then(() => this.#reload(changed));
    this.#reloaded = reloaded.catch(() => {});
    return reloaded;
  }

  async #reload(changed: string | undefined): Promise<null> {
    const { configs } = this.#options;
    this.#uncaught = undefined;
    await this.#openMain();
    await configs.reloadOthers([this.#file, this.#live?.config.file], changed);
    this.#report();
    // An edit to a broken file reloads nothing, and "no verdict changes" would read as a result of that edit.
    const tookEffect = this.#otherErrors.length === 0 || (changed !== undefined && configs.isInForce(changed));
    if (!this.#error && tookEffect) await this.#options.onReloaded();
    return null;
  }

  /** Its servers start in the background, and are reported as they answer. */
  async #openMain(): Promise<void> {
    let opening: Opening;
    try {
      opening = await this.#options.configs.open(this.#find());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      opening = { running: undefined, error };
    }
    const { running, error } = opening;
    this.#error = error;
    if (!running || error) return;

    const former = this.#live?.config.file;
    if (former !== running.base.config.file) {
      if (this.#live) this.#live.follow(running);
      else this.#live = this.#options.openGate(running);
      running.off("change", this.#reportServers).on("change", this.#reportServers);
      if (former !== undefined && former !== DEMO_CONFIG) await this.#options.configs.forget(former);
    }
    running.start().catch(reportError);
  }

  /** With the file gone, the demo's rules or those of a folder above must not take over unseen. */
  #find(): string {
    const { folder } = this.#options;
    const found = folder === null ? DEMO_CONFIG : findConfig(folder);
    const isFallback = found === DEMO_CONFIG || dirname(found).length < dirname(this.#file).length;
    if (isFallback && !existsSync(this.#file)) {
      const other = found === DEMO_CONFIG ? "the demo configuration" : found;
      throw new InputError(`${shortPath(this.#file)} is gone. Put it back, or restart the sandbox to use ${other}.`);
    }
    return (this.#file = found);
  }

  /** Those of configurations that only scenarios use. */
  get #otherErrors(): InputError[] {
    return [...this.#options.configs.errors].flatMap(([file, error]) => (file === this.#file ? [] : [error]));
  }

  /** What the banner says. */
  #problem(): string | null {
    const consequence = this.#live
      ? "The last good configuration stays in force."
      : "No configuration is in force until this is fixed.";
    const lines = [
      ...(this.#error ? [this.#error.message, consequence] : []),
      ...this.#otherErrors.map(({ message }) => message),
      ...(this.#uncaught ? [formatProblem(this.#uncaught)] : []),
    ];
    // Configurations that share a broken file have the same error.
    return [...new Set(lines)].join("\n") || null;
  }

  /** A replay reopens its configuration too, which changes nothing that is worth telling. */
  readonly #reportServers = (): void => {
    if (this.#live?.config.servers.length || this.#live?.config.pins.size) this.#report({ onlyIfChanged: true });
  };

  get #resultPaths(): Payload<"config">["resultPaths"] {
    return this.#live ? recentResultPaths(this.#live.config, this.#options.recent.records) : [];
  }

  #reportResults(): void {
    this.#resultsTimer = undefined;
    if (JSON.stringify(this.#resultPaths) !== this.#reportedResults) this.#report();
  }

  #report({ onlyIfChanged = false } = {}): void {
    const live = this.#live;
    const error = this.#error;
    const current = this.running?.current;
    const problems = [
      ...(error?.problems ?? current?.problems ?? []),
      ...this.#otherErrors.flatMap((other) => other.problems),
      ...(this.#uncaught ? [this.#uncaught] : []),
    ];
    const report: Payload<"config"> = {
      file: live?.config.file ?? null,
      files: [...new Set([...this.#options.configs.sources, ...problems.map(({ file }) => file)])],
      tools: live ? summarizeTools(live.config, live.tools) : [],
      servers: summarizeServers(this.running),
      provided: current ? providedTools(current.config) : [],
      allAnswered: current?.tools.complete ?? false,
      resultPaths: this.#resultPaths,
      problems,
      problem: this.#problem(),
    };
    const text = JSON.stringify(report);
    if (!onlyIfChanged || text !== this.#reported) this.#options.emit("config", report);
    this.#reported = text;
    this.#reportedResults = JSON.stringify(report.resultPaths);
  }
}
