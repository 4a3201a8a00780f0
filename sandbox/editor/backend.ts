import { resend } from "../history/resend.js";
import { importServers } from "../import/import-servers.js";
import { Mocks } from "../mocks/mocks.js";
import { LiveGate } from "../runtime/live-gate.js";
import { RunningConfig } from "../runtime/running-config.js";
import { toolsOf } from "../runtime/tools.js";
import { act } from "./act.js";
import { Configs } from "./configs.js";
import { debugSessions } from "./debug-sessions.js";
import { Feed } from "./feed.js";
import { FollowedLog } from "./followed-log.js";
import { lessonHandlers } from "./lessons.js";
import { LiveControls } from "./live-controls.js";
import { MainConfig } from "./main-config.js";
import type { Emit, Handlers, Params, Result } from "./protocol.js";
import { Replays } from "./replays.js";
import { WorkspaceLog } from "./workspace-log.js";

/** What the sandbox does for one editor window. */
export class EditorBackend {
  readonly #emit: Emit;
  readonly #feed: Feed;
  readonly #log: WorkspaceLog;
  readonly #configs: Configs;
  readonly #main: MainConfig;
  readonly #replays: Replays;
  readonly #controls: LiveControls;
  readonly #auditOnly: boolean;
  readonly handlers: Omit<Handlers, "start">;
  #watched: boolean;
  #followed: FollowedLog | undefined;
  #listsChanges = false;

  private constructor(
    { folder, storage, watched, trusted, auditOnly }: Params<"start">,
    emit: Emit,
    feed: Feed,
    log: WorkspaceLog,
  ) {
    this.#emit = emit;
    this.#feed = feed;
    this.#log = log;
    this.#watched = watched;
    this.#auditOnly = auditOnly ?? false;
    this.#configs = new Configs(trusted);
    this.#main = new MainConfig({
      folder,
      configs: this.#configs,
      emit,
      openGate: (running) => this.#openLiveGate(running),
      onReloaded: () => this.#reportVerdictChanges(),
    });
    this.#replays = new Replays(this.#configs, { isWatched: () => this.#watched, ...log.recordTo });
    this.#controls = new LiveControls(storage, () => this.#main.requireGate());
    this.handlers = {
      ...this.#controls.handlers,
      ...lessonHandlers(this.#configs),
      reload: () => this.#main.reload(),
      awaitServers: async () => {
        await this.#main.running?.settled();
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
      debug: debugSessions({ replays: this.#replays, configs: this.#configs, feed, live: () => this.#main.live }, emit),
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
    await backend.#main.open();
    await backend.#controls.reopen();
    return backend;
  }

  async close(): Promise<void> {
    this.#followed?.close();
    await this.#controls.close();
    await Promise.all(this.#configs.files.map((file) => this.#configs.forget(file)));
    this.#log.close();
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
    return { refusal: await act(kind === "live" ? this.#main.live?.gate : this.#replays.gateOf(id), params) };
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
    const live = conversation.kind === "live" ? this.#main.requireGate() : undefined;
    await live?.readyFor(tool);
    const { id } = await (live
      ? resend(records, args, { host: live.newHost(), gate: live.gate })
      : this.#replays.resend(records, args));
    this.#feed.flush();
    return { callId: id };
  }
}
