import { providedTools } from "../../config/known-tools.js";
import { DEMO_CONFIG, findConfig } from "../../config/locate.js";
import { InputError } from "../../config/problem.js";
import type { Config } from "../../config/config.js";
import { toolboxOf } from "../../mcp/toolbox.js";
import { Mocks } from "../../mocks/mocks.js";
import { resend } from "../../replay/recorded/resend.js";
import { LiveGate } from "../live.js";
import { act } from "./act.js";
import { Configs, type Opening, problemsIn } from "./configs.js";
import { Feed } from "./feed.js";
import { FollowedLog } from "./followed-log.js";
import type { Emit, Handlers, Params, Result } from "./protocol.js";
import { Replays } from "./replays.js";
import { summarizeTools } from "./tool-summaries.js";
import { WorkspaceLog } from "./workspace-log.js";
import { debugSessions } from "./debug/sessions.js";

/** What the sandbox does for one editor window. */
export class Workbench {
  readonly #emit: Emit;
  readonly #feed: Feed;
  readonly #log: WorkspaceLog;
  readonly #folder: string | null;
  readonly #configs: Configs;
  readonly #replays: Replays;
  readonly #debug: Handlers["debug"];
  #watched: boolean;
  #followed: FollowedLog | undefined;
  #live: LiveGate | undefined;
  #reloaded: Promise<unknown> = Promise.resolve();
  #listsChanges = false;

  readonly handlers: Omit<Handlers, "start"> = {
    reload: () => this.#reloadInTurn(),
    watch: ({ watched }) => {
      this.#watched = watched;
      return null;
    },
    act: (params) => this.#act(params),
    follow: ({ file }) => this.#follow(file),
    clearHistory: () => this.#clearHistory(),
    replay: (params) => this.#replay(params),
    debug: (params) => this.#debug(params),
    resend: (params) => this.#resend(params),
  };

  private constructor({ folder, watched, trusted }: Params<"start">, emit: Emit, feed: Feed, log: WorkspaceLog) {
    this.#emit = emit;
    this.#feed = feed;
    this.#log = log;
    this.#folder = folder;
    this.#watched = watched;
    this.#configs = new Configs(trusted);
    this.#replays = new Replays(this.#configs, { isWatched: () => this.#watched, ...log.journal });
    this.#debug = debugSessions({ replays: this.#replays, configs: this.#configs, feed, live: () => this.#live }, emit);
  }

  static async open(params: Params<"start">, emit: Emit): Promise<Workbench> {
    const feed = new Feed("workspace", emit);
    const workbench = new Workbench(params, emit, feed, await WorkspaceLog.open(params.storage, feed));
    workbench.#report(await workbench.#openMain());
    return workbench;
  }

  async close(): Promise<void> {
    this.#followed?.close();
    this.#log.close();
  }

  /** One at a time, so that a slow module cannot put an older state in force after a newer one. */
  #reloadInTurn(): Promise<null> {
    const reloaded = this.#reloaded.then(() => this.#reload());
    this.#reloaded = reloaded.catch(() => {});
    return reloaded;
  }

  async #reload(): Promise<null> {
    const main = await this.#openMain();
    for (const file of this.#configs.files) if (file !== main.opened?.config.file) await this.#configs.open(file);
    this.#report(main);
    this.#reportVerdictChanges();
    return null;
  }

  async #openMain(): Promise<Opening> {
    let opening: Opening;
    try {
      opening = await this.#configs.open(this.#folder === null ? DEMO_CONFIG : findConfig(this.#folder));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      opening = { opened: undefined, error };
    }
    if (!opening.opened || opening.error) return { ...opening, opened: this.#configs.inForce(this.#live?.config.file) };
    if (this.#live) this.#live.reconfigure(opening.opened.config);
    else this.#live = this.#openLiveGate(opening.opened.config);
    return opening;
  }

  #report(main: Opening): void {
    const live = this.#live;
    const consequence = live
      ? "The last good configuration stays in force."
      : "No configuration is in force until this is fixed.";
    const problems = problemsIn(main);
    this.#emit("config", {
      file: live?.config.file ?? null,
      files: [...new Set([...this.#configs.sources, ...problems.map(({ file }) => file)])],
      tools: live ? summarizeTools(live.config, live.toolbox) : [],
      provided: live ? providedTools(live.config) : null,
      problems,
      problem: main.error ? `${main.error.message}\n${consequence}` : null,
    });
  }

  #reportVerdictChanges(): void {
    const mocks = new Mocks();
    const found = this.#log.recent.verdictChanges((file) => {
      const config = this.#configs.inForce(file)?.config;
      return config && { config, toolbox: toolboxOf(config, mocks) };
    });
    this.#listsChanges = found.changes.length > 0;
    this.#emit("verdictChanges", found);
  }

  #openLiveGate(config: Config): LiveGate {
    const live = new LiveGate(config, { host: "stand-in", isWatched: () => this.#watched, ...this.#log.journal });
    for (const record of this.#log.unknownLiveOutcomes) live.gate.restore(record);
    return live;
  }

  async #act(params: Params<"act">): Promise<Result<"act">> {
    const { id, kind } = params.conversation;
    return { refusal: await act(kind === "live" ? this.#live?.gate : this.#replays.gateOf(id), params) };
  }

  #follow(file: string | null): null {
    this.#followed?.close();
    this.#followed = undefined;
    if (file === null) return null;
    const feed = new Feed("opened", this.#emit);
    feed.restart(file);
    this.#followed = new FollowedLog(file, feed);
    void this.#followed.follow();
    return null;
  }

  async #clearHistory(): Promise<Result<"clearHistory">> {
    const keptAs = await this.#log.setAside();
    if (this.#listsChanges) this.#reportVerdictChanges();
    return { keptAs };
  }

  async #replay({ file }: Params<"replay">): Promise<Result<"replay">> {
    const sourcesBefore = this.#configs.sources.length;
    const script = await this.#replays.load(file);
    const { calls, failures } = await this.#replays.play(script);
    this.#feed.flush();
    if (this.#configs.sources.length !== sourcesBefore) this.#emit("sources", { files: this.#configs.sources });
    if (this.#listsChanges) this.#reportVerdictChanges();
    const callToShow = calls.find((call) => call.executed !== true) ?? calls.at(-1);
    const configProblem = script.configError?.problems[0] ?? null;
    return { title: script.scenario.title, failures, callToShow: callToShow?.id ?? null, configProblem };
  }

  async #resend({ records, arguments: args }: Params<"resend">): Promise<Result<"resend">> {
    const live = this.#live;
    const isLive = records.at(-1)?.conversation.kind === "live";
    if (isLive && !live) throw new Error("No configuration is in force. Fix it first.");
    const { id } = await (isLive && live
      ? resend(records, args, { host: live.newHost(), gate: live.gate })
      : this.#replays.resend(records, args));
    this.#feed.flush();
    return { callId: id };
  }
}
