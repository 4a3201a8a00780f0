import { randomUUID } from "node:crypto";
import { loadConfig } from "../../config/config.js";
import { DEMO_CONFIG, findConfig } from "../../config/locate.js";
import { InputError } from "../../config/problem.js";
import { loadScenario } from "../../config/scenario.js";
import { play } from "../../replay/play.js";
import { LiveGate } from "../live.js";
import { Feed } from "./feed.js";
import type { Emit, Handlers, Params, Result } from "./protocol.js";
import { summarizeTools } from "./tool-summaries.js";
import { WorkspaceLog } from "./workspace-log.js";

/** What the sandbox does for one editor window. */
export class Workbench {
  readonly #emit: Emit;
  readonly #feed: Feed;
  #folder: string | null = null;
  #openLog: WorkspaceLog | undefined;
  #live: LiveGate | undefined;

  readonly handlers: Handlers = {
    start: (params) => this.#start(params),
    reload: () => this.#reload(),
    replay: (params) => this.#replay(params),
  };

  constructor(emit: Emit) {
    this.#emit = emit;
    this.#feed = new Feed(emit);
  }

  async close(): Promise<void> {
    this.#openLog?.close();
  }

  get #log(): WorkspaceLog {
    if (!this.#openLog) throw new Error("The sandbox has not started yet.");
    return this.#openLog;
  }

  async #start({ folder, storage }: Params<"start">): Promise<null> {
    this.#folder = folder;
    this.#openLog = await WorkspaceLog.open(storage, this.#feed);
    return this.#reload();
  }

  /** A broken file leaves the last good configuration in force. */
  #reload(): null {
    let problem: string | null = null;
    try {
      const config = loadConfig(this.#folder === null ? DEMO_CONFIG : findConfig(this.#folder));
      if (this.#live) this.#live.reconfigure(config);
      else this.#live = new LiveGate(config, { host: "stand-in", ...this.#log.journal });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problem = `${error.message}\n${this.#live ? "The last good configuration stays in force." : "No configuration is in force until this is fixed."}`;
    }
    const live = this.#live;
    const tools = live ? summarizeTools(live.config, live.toolbox) : [];
    this.#emit("config", { file: live?.config.file ?? null, files: live?.config.files ?? [], tools, problem });
    return null;
  }

  async #replay({ file }: Params<"replay">): Promise<Result<"replay">> {
    const scenario = loadScenario(file);
    const { calls, failures } = await play(scenario, loadConfig(scenario.configFile), {
      conversationId: randomUUID(),
      ...this.#log.journal,
    });
    this.#feed.flush();
    const callToShow = calls.find((call) => call.executed !== true) ?? calls.at(-1);
    return { title: scenario.title, failures, callToShow: callToShow?.id ?? null };
  }
}
