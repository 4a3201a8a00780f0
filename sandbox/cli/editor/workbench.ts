import { randomUUID } from "node:crypto";
import { type Config, loadConfig } from "../../config/config.js";
import { DEMO_CONFIG, findConfig } from "../../config/locate.js";
import { InputError } from "../../config/problem.js";
import { loadScenario } from "../../config/scenario.js";
import { play } from "../../replay/play.js";
import { LiveGate } from "../live.js";
import { act } from "./act.js";
import { Feed } from "./feed.js";
import { FollowedLog } from "./followed-log.js";
import type { Emit, Handlers, Params, Result } from "./protocol.js";
import { ReplayGates } from "./replay-gates.js";
import { summarizeTools } from "./tool-summaries.js";
import { WorkspaceLog } from "./workspace-log.js";

/** What the sandbox does for one editor window. */
export class Workbench {
  readonly #emit: Emit;
  readonly #feed: Feed;
  readonly #replayGates = new ReplayGates();
  #watched = false;
  #followed: FollowedLog | undefined;
  #folder: string | null = null;
  #openLog: WorkspaceLog | undefined;
  #live: LiveGate | undefined;

  readonly handlers: Handlers = {
    start: (params) => this.#start(params),
    reload: () => this.#reload(),
    watch: ({ watched }) => {
      this.#watched = watched;
      return null;
    },
    act: (params) => this.#act(params),
    follow: ({ file }) => this.#follow(file),
    clearHistory: async () => ({ keptAs: await this.#log.setAside() }),
    replay: (params) => this.#replay(params),
  };

  constructor(emit: Emit) {
    this.#emit = emit;
    this.#feed = new Feed("workspace", emit);
  }

  async close(): Promise<void> {
    this.#followed?.close();
    this.#openLog?.close();
  }

  get #log(): WorkspaceLog {
    if (!this.#openLog) throw new Error("The sandbox has not started yet.");
    return this.#openLog;
  }

  async #start({ folder, storage, watched }: Params<"start">): Promise<null> {
    this.#folder = folder;
    this.#watched = watched;
    this.#openLog = await WorkspaceLog.open(storage, this.#feed);
    return this.#reload();
  }

  /** A broken file leaves the last good configuration in force. */
  #reload(): null {
    let problem: string | null = null;
    try {
      const config = loadConfig(this.#folder === null ? DEMO_CONFIG : findConfig(this.#folder));
      if (this.#live) this.#live.reconfigure(config);
      else this.#live = this.#openLiveGate(config);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problem = `${error.message}\n${this.#live ? "The last good configuration stays in force." : "No configuration is in force until this is fixed."}`;
    }
    const live = this.#live;
    const tools = live ? summarizeTools(live.config, live.toolbox) : [];
    this.#emit("config", { file: live?.config.file ?? null, files: live?.config.files ?? [], tools, problem });
    return null;
  }

  #openLiveGate(config: Config): LiveGate {
    const live = new LiveGate(config, { host: "stand-in", isWatched: () => this.#watched, ...this.#log.journal });
    for (const record of this.#log.unknownLiveOutcomes) live.gate.restore(record);
    return live;
  }

  async #act(params: Params<"act">): Promise<Result<"act">> {
    const { id, kind } = params.conversation;
    return { refusal: await act(kind === "live" ? this.#live?.gate : this.#replayGates.get(id), params) };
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

  async #replay({ file }: Params<"replay">): Promise<Result<"replay">> {
    const scenario = loadScenario(file);
    const conversationId = randomUUID();
    const { calls, failures } = await play(scenario, loadConfig(scenario.configFile), {
      conversationId,
      isWatched: () => this.#watched,
      onGate: (gate) => this.#replayGates.began(conversationId, gate),
      ...this.#log.journal,
    }).finally(() => this.#replayGates.ended(conversationId));
    this.#feed.flush();
    const callToShow = calls.find((call) => call.executed !== true) ?? calls.at(-1);
    return { title: scenario.title, failures, callToShow: callToShow?.id ?? null };
  }
}
