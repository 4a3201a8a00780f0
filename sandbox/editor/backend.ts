import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { openOwnConfig, ownConfigFile } from "../agents/own-config.js";
import { openTranscript } from "../agents/transcripts/open.js";
import type { Config } from "../config/config.js";
import { DEMO_CONFIG, PRESETS } from "../config/locate.js";
import type { ConversationStore } from "../conversation/store.js";
import { DEFAULT_KEEP_DAYS, EventStore } from "../history/event-store.js";
import { type Past, pastOf } from "../history/past.js";
import { scenarioOf } from "../history/save-turn.js";
import type { CallRecord } from "../record/record.js";
import { LiveGate } from "../runtime/live-gate.js";
import { reportError } from "../runtime/report-error.js";
import { RunningConfig } from "../runtime/running-config.js";
import { explainedFailures } from "../workshop/failures.js";
import { act } from "./act.js";
import { Configs } from "./configs.js";
import { debugSessions } from "./debug-sessions.js";
import { Feed } from "./feed.js";
import { fixTargetOf } from "./fix-target.js";
import { fixesFor } from "./fixes.js";
import { FollowedLog } from "./followed-log.js";
import { importHandlers } from "./imports.js";
import { lessonHandlers } from "./lessons.js";
import { LiveControls } from "./live-controls.js";
import { MainConfig } from "./main-config.js";
import { Probes } from "./probes.js";
import { ProjectAgents, configNamedBy } from "./project-agents.js";
import type { Emit, Handlers, Params, Result } from "./protocol.js";
import { Replays } from "./replays.js";
import { savedAtOf } from "./saved-at.js";
import { signInHandlers } from "./sign-ins.js";
import { TranscriptReview, dropLeftReviews } from "./transcript-review.js";
import { WorkspaceLog } from "./workspace-log.js";

/** What the sandbox does for one editor window. */
export class EditorBackend {
  readonly #emit: Emit;
  readonly #feed: Feed;
  readonly #log: WorkspaceLog;
  readonly #store: EventStore;
  readonly #configs: Configs;
  readonly #main: MainConfig;
  readonly #replays: Replays;
  readonly #controls: LiveControls;
  readonly #agents: ProjectAgents | undefined;
  readonly #auditOnly: boolean;
  readonly #trusted: boolean;
  readonly handlers: Omit<Handlers, "start" | "cancel">;
  #watched: boolean;
  #followed: FollowedLog | undefined;
  #review: TranscriptReview | undefined;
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
    this.#trusted = trusted;
    this.#auditOnly = auditOnly ?? false;
    this.#store = new EventStore(join(storage, "conversations"));
    this.#agents = folder === null ? undefined : new ProjectAgents(folder);
    this.#configs = new Configs(trusted);
    this.#main = new MainConfig({
      folder,
      configs: this.#configs,
      recent: log.recent,
      emit,
      openGate: (running) => this.#openLiveGate(running),
      onReloaded: async () => {
        this.#configureLog();
        await this.#agents?.catchUp();
        if (log.reading) log.reading.then(() => this.#reportVerdictChanges()).catch(reportError);
        else this.#reportVerdictChanges();
      },
    });
    this.#replays = new Replays(this.#configs, {
      ...log.recordTo,
      store: this.#store,
      isWatched: () => this.#watched,
      onGates: (conversationIds) => emit("replayGates", { conversationIds }),
      onEnded: (conversationId, cutShort) => {
        if (cutShort) log.recent.markCutShort(conversationId);
        feed.flush();
        this.#updateListedChanges();
      },
    });
    this.#controls = new LiveControls(storage, () => this.#main.requireGate());
    this.handlers = {
      ...this.#controls.handlers,
      ...lessonHandlers(this.#configs, this.#giveWayFor),
      ...signInHandlers(() => this.#main.requireGate().config.servers, emit),
      ...new Probes(this.#configs, this.#giveWayFor).handlers,
      suggestFixes: (params, cancelled) => this.#suggestFixes(params, folder, cancelled),
      reload: (params) => this.#main.reload(params?.changed),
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
      review: ({ file }, cancelled) => this.#reviewTranscript(file, folder, storage, cancelled),
      clearHistory: () => this.#clearHistory(),
      replay: (params) => this.#replay(params),
      debug: debugSessions(
        {
          replays: this.#replays,
          configOf: (conversation) => this.#configOf(conversation),
          feed,
          live: () => this.#main.live,
        },
        emit,
      ),
      resend: (params) => this.#resend(params),
      saveTurn: (params) => this.#saveTurn(params),
      callTool: async (...request) =>
        Promise.resolve(this.#controls.handlers.callTool(...request)).finally(() => feed.flush()),
      ...importHandlers(trusted, emit),
    };
  }

  static async open(params: Params<"start">, emit: Emit): Promise<EditorBackend> {
    const feed = new Feed("workspace", emit);
    const backend = new EditorBackend(params, emit, feed, await WorkspaceLog.open(params.storage, feed));
    await backend.#main.open();
    await backend.#controls.reopen();
    backend.#configureLog();
    backend.#dropExpiredEvents().catch(reportError);
    dropLeftReviews(params.storage).catch(reportError);
    return backend;
  }

  async close(): Promise<void> {
    this.#followed?.close();
    await Promise.all([this.#controls.close(), this.#replays.stop(), this.#review?.close()]);
    await Promise.all(this.#configs.files.map((file) => this.#configs.forget(file)));
    this.#log.close();
  }

  /** A workspace that is not trusted cannot have its log's calls deleted. */
  #configureLog(): void {
    const history = this.#main.live?.config.history;
    if (history && this.#trusted) this.#log.configure(history);
  }

  async #dropExpiredEvents(): Promise<void> {
    // A configuration that does not load may be one that asks to keep them longer.
    if (!this.#main.live) return;
    const { keepDays = DEFAULT_KEEP_DAYS } = this.#main.live.config.history;
    await this.#store.dropExpired(Date.now(), this.#trusted ? keepDays : Math.max(keepDays, DEFAULT_KEEP_DAYS));
  }

  /** A list that has emptied just goes: "No verdict changes" is an answer to a save. */
  #updateListedChanges(): void {
    if (this.#listsChanges) this.#reportVerdictChanges({ isSilentIfNone: true });
  }

  #reportVerdictChanges({ isSilentIfNone = false } = {}): void {
    const found = this.#log.recent.verdictChanges(this.#store, (file) => this.#configs.inForce(file)?.current.config);
    const ofAgents = this.#agents?.verdictChanges(this.#main.live?.config);
    const changes = [...found.changes, ...(ofAgents?.changes ?? [])];
    this.#listsChanges = changes.length > 0;
    if (isSilentIfNone && !this.#listsChanges) return this.#emit("verdictChanges", { judged: 0, skipped: 0, changes });
    const [judged, skipped] = [found.judged + (ofAgents?.judged ?? 0), found.skipped + (ofAgents?.skipped ?? 0)];
    this.#emit("verdictChanges", { judged, skipped, changes });
  }

  #openLiveGate(running: RunningConfig): LiveGate {
    const live: LiveGate = new LiveGate(running, {
      host: "stand-in",
      store: this.#store,
      auditOnly: this.#auditOnly,
      isWatched: () => this.#watched,
      onClients: () => this.#emit("clients", live.connected),
      ...this.#log.recordTo,
    });
    for (const record of this.#log.unresolved) if (record.conversation.kind === "live") live.restore(record);
    return live;
  }

  async #act(params: Params<"act">): Promise<Result<"act">> {
    const { id, kind, agent, server } = params.conversation;
    if (server !== undefined) return { refusal: "This call belongs to the gate inside its server." };
    if (agent && kind === "live" && this.#agents) return { refusal: await this.#agents.act(params) };
    const { live } = this.#main;
    const gate = kind === "live" ? live?.gate : this.#replays.gateOf(id);
    // A replay's hold on a real tool outlasts the replay's gate, so the live one takes it over to end it.
    const orphan =
      !gate && params.action === "release" && this.#log.unresolved.find((held) => held.id === params.callId);
    if (orphan) live?.restore(orphan);
    return { refusal: await act(orphan ? live?.gate : gate, params) };
  }

  #follow(file: string | null): null {
    this.#followed?.close();
    this.#review?.close().catch(reportError);
    this.#followed = this.#review = undefined;
    if (file === null) return null;
    const feed = new Feed("opened", this.#emit);
    feed.restart(file);
    this.#followed = new FollowedLog(file, feed);
    void this.#followed.follow();
    return null;
  }

  async #reviewTranscript(
    file: string,
    folder: string | null,
    storage: string,
    cancelled: AbortSignal,
  ): Promise<Result<"review">> {
    // Both come first, so that a wrong file leaves the panel as it is.
    const transcript = await openTranscript(file);
    const configFile = folder === null ? undefined : ownConfigFile(folder);
    const own = configFile === undefined ? undefined : openOwnConfig(configFile);
    this.#follow(null);
    this.#review = new TranscriptReview(transcript, storage, new Feed("opened", this.#emit));
    return this.#review.run(own, cancelled);
  }

  async #clearHistory(): Promise<Result<"clearHistory">> {
    const keptAs = await this.#log.setAside();
    this.#replays.stopWaiting(({ callId }) => !this.#log.isUnsettled(callId));
    await this.#agents?.clear();
    this.#updateListedChanges();
    return { keptAs };
  }

  async #replay({ file, byHand }: Params<"replay">): Promise<Result<"replay">> {
    const script = await this.#replays.load(file);
    const savedAt = savedAtOf([file, ...this.#configs.sources]);
    let actedOn: string | undefined;
    const onWaiting = (callId: string | null): void => {
      actedOn = callId ?? actedOn;
      this.#feed.flush();
      this.#emit("replayWaits", { file, callId });
    };
    const played = byHand ? this.#replays.playByHand(script, onWaiting) : this.#replays.play(script);
    const replay = await played;
    const { calls, departure = null } = replay;
    const callToShow = actedOn ?? (calls.find((call) => call.executed !== true) ?? calls.at(-1))?.id ?? null;
    const { title, configFile: config } = script.scenario;
    const configProblem = script.configError?.problems[0] ?? null;
    return { title, failures: explainedFailures(replay), callToShow, departure, config, savedAt, configProblem };
  }

  async #resend({ records, arguments: args, underOwn }: Params<"resend">): Promise<Result<"resend">> {
    const { conversation } = records.at(-1)!;
    if (conversation.agent && conversation.scenario === undefined)
      throw new Error("The agent dispatches this call, so only the agent can send it again.");
    if (conversation.server !== undefined) throw new Error("Only a client of this server can send the call again.");
    const own = this.#main.live?.config.file;
    const isUnderOwn = underOwn || conversation.config === own;
    const { id } = await (conversation.kind === "live"
      ? this.#controls.resend(pastOf(records, this.#store, this.#main.requireGate().config), args)
      : this.#replays.resend(records, args, this.#log.unresolved, isUnderOwn ? own : undefined));
    this.#feed.flush();
    return { callId: id };
  }

  async #saveTurn({ records, file }: Params<"saveTurn">): Promise<Result<"saveTurn">> {
    const { conversation } = records.at(-1)!;
    const config = this.#configOf(conversation);
    return { text: await scenarioOf(pastOf(records, this.#storeOf(conversation), config), file, config) };
  }

  async #suggestFixes(
    { records, callId }: Params<"suggestFixes">,
    folder: string | null,
    cancelled: AbortSignal,
  ): Promise<Result<"suggestFixes">> {
    const { conversation } = records.at(-1)!;
    await Promise.all([this.#main.reloaded, this.#log.reading, this.#agents?.catchUp()]);
    const target = await fixTargetOf(conversation, folder, this.#configs);
    const past = pastOf(records, this.#storeOf(conversation), target.config);
    const recent = this.#pastsUnder(target.config);
    return fixesFor({ ...target, callId, past, recent, folder }, this.#giveWayFor(cancelled));
  }

  *#pastsUnder(config: Config): Generator<Past> {
    const main = this.#main.live?.config.file;
    if (config.file === (main === DEMO_CONFIG ? PRESETS : main)) yield* this.#agents?.pasts(config) ?? [];
    yield* this.#log.recent.pasts(this.#store, config, ({ conversation }) => conversation.config === config.file);
  }

  /** Calls and reloads that have come in go first, and work that was cancelled ends here. */
  readonly #giveWayFor = (cancelled: AbortSignal) => async (): Promise<void> => {
    await setImmediate();
    await this.#main.reloaded;
    cancelled.throwIfAborted();
  };

  /** Only a configuration that this window has open: a record from another's log must not make it run modules. */
  #configOf(conversation: CallRecord["conversation"]): Config | undefined {
    const open = this.#configs.inForce(conversation.config)?.current.config;
    return (
      open ??
      (conversation.agent || conversation.server ? configNamedBy(conversation, this.#main.live?.config) : undefined)
    );
  }

  #storeOf({ agent, server, scenario, kind }: CallRecord["conversation"]): ConversationStore | undefined {
    if (!(agent || server) || scenario !== undefined) return this.#store;
    return kind === "live" ? this.#agents?.store : this.#review?.store;
  }
}
