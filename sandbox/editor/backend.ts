import { providedTools } from "../config/known-tools.js";
import { DEMO_CONFIG, findConfig } from "../config/locate.js";
import { resend } from "../history/resend.js";
import { importServers } from "../import/import-servers.js";
import { Mocks } from "../mocks/mocks.js";
import { LiveGate } from "../runtime/live-gate.js";
import { reportError } from "../runtime/report-error.js";
import { RunningConfig } from "../runtime/running-config.js";
import { toolsOf } from "../runtime/tools.js";
import { InputError } from "../yaml/problem.js";
import { act } from "./act.js";
import { Configs, type Opening } from "./configs.js";
import { debugSessions } from "./debug-sessions.js";
import { Feed } from "./feed.js";
import { FollowedLog } from "./followed-log.js";
import { lessonHandlers } from "./lessons.js";
import { LiveControls } from "./live-controls.js";
import type { Emit, Handlers, Params, Result, Payload } from "./protocol.js";
import { Replays } from "./replays.js";
import { summarizeServers, summarizeTools } from "./tool-summaries.js";
import { WorkspaceLog } from "./workspace-log.js";

/** What the sandbox does for one editor window. */
export class EditorBackend {
  readonly #emit: Emit;
  readonly #feed: Feed;
  readonly #log: WorkspaceLog;
  readonly #folder: string | null;
  readonly #configs: Configs;
  readonly #replays: Replays;
  readonly #controls: LiveControls;
  readonly #auditOnly: boolean;
  readonly handlers: Omit<Handlers, "start">;
  #watched: boolean;
  #followed: FollowedLog | undefined;
  #live: LiveGate | undefined;
  #reloaded: Promise<unknown> = Promise.resolve();
  #listsChanges = false;
  #reported = "";

  /** Why the main configuration on disk is not the one in force. */
  #mainError: InputError | undefined;

  private constructor(
    { folder, storage, watched, trusted, auditOnly }: Params<"start">,
    emit: Emit,
    feed: Feed,
    log: WorkspaceLog,
  ) {
    this.#emit = emit;
    this.#feed = feed;
    this.#log = log;
    this.#folder = folder;
    this.#watched = watched;
    this.#auditOnly = auditOnly ?? false;
    this.#configs = new Configs(trusted);
    this.#replays = new Replays(this.#configs, { isWatched: () => this.#watched, ...log.recordTo });
    this.#controls = new LiveControls(storage, () => this.#liveGate);
    this.handlers = {
      ...this.#controls.handlers,
      ...lessonHandlers(this.#configs),
      reload: () => this.#reloadInTurn(),
      awaitServers: async () => {
        await this.#main?.settled();
        return null;
      },
      watch: (params) => {
        this.#watched = params.watched;
        return null;
      },
      act: (params) => this.#act(params),
      follow: ({ file }) => this.#follow(file),
      clearHistory: () => this.#clearHistory(),
      replay: (params) => this.#replay(params),
      debug: debugSessions({ replays: this.#replays, configs: this.#configs, feed, live: () => this.#live }, emit),
      resend: (params) => this.#resend(params),
      callTool: async (params) => Promise.resolve(this.#controls.handlers.callTool(params)).finally(() => feed.flush()),
      importServers: ({ mcpFile, configFile, text }) => {
        if (!trusted) throw new Error("Importing starts each server, so it needs a workspace that you trust.");
        return importServers(mcpFile, configFile, text);
      },
    };
  }

  static async open(params: Params<"start">, emit: Emit): Promise<EditorBackend> {
    const feed = new Feed("workspace", emit);
    const backend = new EditorBackend(params, emit, feed, await WorkspaceLog.open(params.storage, feed));
    await backend.#openMain();
    backend.#report();
    await backend.#controls.reopen();
    return backend;
  }

  async close(): Promise<void> {
    this.#followed?.close();
    await this.#controls.close();
    await Promise.all(this.#configs.files.map((file) => this.#configs.forget(file)));
    this.#log.close();
  }

  /** The configuration that the live gate follows. */
  get #main(): RunningConfig | undefined {
    return this.#configs.inForce(this.#live?.config.file);
  }

  get #liveGate(): LiveGate {
    if (!this.#live) throw new Error("No configuration is in force. Fix it first.");
    return this.#live;
  }

  /** One at a time, so that a slow module cannot put an older state in force after a newer one. */
  #reloadInTurn(): Promise<null> {
    const reloaded = this.#reloaded.then(() => this.#reload());
    this.#reloaded = reloaded.catch(() => {});
    return reloaded;
  }

  async #reload(): Promise<null> {
    await this.#openMain();
    const others = this.#configs.files.filter((file) => file !== this.#live?.config.file);
    for (const file of others) await this.#configs.open(file);
    this.#report();
    // With a broken file nothing was reloaded, and "no verdict changes" would read as a result of the edit.
    if (!this.#mainError) this.#reportVerdictChanges();
    return null;
  }

  /** Its servers start in the background, and are reported as they answer. */
  async #openMain(): Promise<void> {
    let opening: Opening;
    try {
      opening = await this.#configs.open(this.#folder === null ? DEMO_CONFIG : findConfig(this.#folder));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      opening = { running: undefined, error };
    }
    const { running, error } = opening;
    this.#mainError = error;
    if (!running || error) return;

    const former = this.#live?.config.file;
    if (former !== running.base.config.file) {
      if (this.#live) this.#live.follow(running);
      else this.#live = this.#openLiveGate(running);
      running.off("change", this.#reportServers).on("change", this.#reportServers);
      if (former !== undefined && former !== DEMO_CONFIG) await this.#configs.forget(former);
    }
    running.start().catch(reportError);
  }

  /** A replay reopens its configuration too, which changes nothing that is worth telling. */
  readonly #reportServers = (): void => {
    if (this.#live?.config.servers.length || this.#live?.config.pins.size) this.#report({ onlyIfChanged: true });
  };

  #report({ onlyIfChanged = false } = {}): void {
    const live = this.#live;
    const error = this.#mainError;
    const current = this.#main?.current;
    const consequence = live
      ? "The last good configuration stays in force."
      : "No configuration is in force until this is fixed.";
    const problems = [...(error?.problems ?? current?.problems ?? [])];
    const report: Payload<"config"> = {
      file: live?.config.file ?? null,
      files: [...new Set([...this.#configs.sources, ...problems.map(({ file }) => file)])],
      tools: live ? summarizeTools(live.config, live.tools) : [],
      servers: summarizeServers(this.#main),
      provided: current ? providedTools(current.config) : [],
      allAnswered: current?.tools.complete ?? false,
      problems,
      problem: error ? `${error.message}\n${consequence}` : null,
    };
    const text = JSON.stringify(report);
    if (!onlyIfChanged || text !== this.#reported) this.#emit("config", report);
    this.#reported = text;
  }

  #reportVerdictChanges(): void {
    const mocks = new Mocks();
    const found = this.#log.recent.verdictChanges((file) => {
      const config = this.#configs.inForce(file)?.current.config;
      return config && { config, tools: toolsOf(config, mocks) };
    });
    this.#listsChanges = found.changes.length > 0;
    this.#emit("verdictChanges", found);
  }

  #openLiveGate(running: RunningConfig): LiveGate {
    const live: LiveGate = new LiveGate(running, {
      host: "stand-in",
      auditOnly: this.#auditOnly,
      isWatched: () => this.#watched,
      onClients: () => this.#emit("clients", { clients: live.clients, userSaid: live.userSaid ?? null }),
      ...this.#log.recordTo,
    });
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
    const { conversation, tool } = records.at(-1)!;
    const live = conversation.kind === "live" ? this.#liveGate : undefined;
    await live?.readyFor(tool);
    const { id } = await (live
      ? resend(records, args, { host: live.newHost(), gate: live.gate })
      : this.#replays.resend(records, args));
    this.#feed.flush();
    return { callId: id };
  }
}
