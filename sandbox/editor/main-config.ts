import { providedTools } from "../config/known-tools.js";
import { DEMO_CONFIG, findConfig } from "../config/locate.js";
import type { LiveGate } from "../runtime/live-gate.js";
import { reportError } from "../runtime/report-error.js";
import type { RunningConfig } from "../runtime/running-config.js";
import { InputError } from "../yaml/problem.js";
import type { Configs, Opening } from "./configs.js";
import type { Emit, Payload } from "./protocol.js";
import { summarizeServers, summarizeTools } from "./tool-summaries.js";

interface MainConfigOptions {
  folder: string | null;
  configs: Configs;
  emit: Emit;
  openGate: (running: RunningConfig) => LiveGate;
  /** What is on disk is now in force. */
  onReloaded: () => void;
}

/** Keeps the workspace's own configuration in force for the live gate, and tells the extension how it stands. */
export class MainConfig {
  readonly #options: MainConfigOptions;
  #live: LiveGate | undefined;
  #reloaded: Promise<unknown> = Promise.resolve();
  #reported = "";
  /** Why the configuration on disk is not the one in force. */
  #error: InputError | undefined;

  constructor(options: MainConfigOptions) {
    this.#options = options;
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

  requireGate(): LiveGate {
    if (!this.#live) throw new Error("No configuration is in force. Fix it first.");
    return this.#live;
  }

  /** One at a time, so that a slow module cannot put an older state in force after a newer one. */
  reload(): Promise<null> {
    const reloaded = this.#reloaded.then(() => this.#reload());
    this.#reloaded = reloaded.catch(() => {});
    return reloaded;
  }

  async #reload(): Promise<null> {
    await this.#openMain();
    const others = this.#options.configs.files.filter((file) => file !== this.#live?.config.file);
    for (const file of others) await this.#options.configs.open(file);
    this.#report();
    // With a broken file nothing was reloaded, and "no verdict changes" would read as a result of the edit.
    if (!this.#error) this.#options.onReloaded();
    return null;
  }

  /** Its servers start in the background, and are reported as they answer. */
  async #openMain(): Promise<void> {
    let opening: Opening;
    try {
      opening = await this.#options.configs.open(
        this.#options.folder === null ? DEMO_CONFIG : findConfig(this.#options.folder),
      );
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

  /** A replay reopens its configuration too, which changes nothing that is worth telling. */
  readonly #reportServers = (): void => {
    if (this.#live?.config.servers.length || this.#live?.config.pins.size) this.#report({ onlyIfChanged: true });
  };

  #report({ onlyIfChanged = false } = {}): void {
    const live = this.#live;
    const error = this.#error;
    const current = this.running?.current;
    const consequence = live
      ? "The last good configuration stays in force."
      : "No configuration is in force until this is fixed.";
    const problems = [...(error?.problems ?? current?.problems ?? [])];
    const report: Payload<"config"> = {
      file: live?.config.file ?? null,
      files: [...new Set([...this.#options.configs.sources, ...problems.map(({ file }) => file)])],
      tools: live ? summarizeTools(live.config, live.tools) : [],
      servers: summarizeServers(this.running),
      provided: current ? providedTools(current.config) : [],
      allAnswered: current?.tools.complete ?? false,
      problems,
      problem: error ? `${error.message}\n${consequence}` : null,
    };
    const text = JSON.stringify(report);
    if (!onlyIfChanged || text !== this.#reported) this.#options.emit("config", report);
    this.#reported = text;
  }
}
