// One of the user's servers, kept running. A call is sent to it once, whatever happens to it afterwards.
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_TIMEOUT_SECONDS } from "../../config/server-schema.js";
import type { ConfiguredServer } from "../../config/servers.js";
import type { ToolContext, ToolDefinition } from "../../gate/tool.js";
import { ExplainedFailure, NotDispatchedError } from "../../guard/execute.js";
import { jcs } from "../../intent/canonical.js";
import type { Answer } from "../../record/answer.js";
import type { Secret, Secrets } from "../../record/secrets.js";
import type { JsonObject } from "../../util/json.js";
import { clip, messageOf, visible } from "../../util/text.js";
import { NO_SUCH_METHOD } from "../jsonrpc.js";
import type { Clients } from "./clients.js";
import { Unresponsive, isUnknownRequest } from "./failures.js";
import type { Greeting } from "./handshake.js";
import type { Launch } from "./launch.js";
import { type Ask, listTools } from "./listing.js";
import { SignInError } from "./oauth/sign-in-error.js";
import { watchStored } from "./oauth/store.js";
import type { RequestOptions } from "./peer.js";
import type { ServerRun } from "./server-run.js";

/** A first start may have to download the server. */
const SHORTEST_START_MS = 30_000;
/** A server that answers each list with "it has changed" must not keep the gate busy. */
const RELIST_PAUSE_MS = 50;
/** A server that waits for the client's roots before it lists its tools would wait for ever. */
const ROOTS_HELD_MS = 2000;
const MAX_LOG_LINE = 2000;

export type PassOnOptions = Pick<RequestOptions, "signal" | "onProgress" | "caller">;

export interface UpstreamEvents {
  /** Its tools, or its problem, are not what they were. */
  changed(): void;
  notification(method: string, params: JsonObject): void;
  log(line: string): void;
  /** Those of every server, since one may print another's. */
  secrets(): Secrets;
  /** A sign-in has given it these. */
  conceal?(secrets: Secret[]): void;
  /** Resolves once the servers that a reload replaced have ended. */
  vacated(): Promise<unknown>;
}

export class Upstream {
  readonly name: string;
  readonly prefix: string;
  /** The last that it listed. They outlast a crash, so that a call can start it again. */
  tools: ToolDefinition[] | undefined;
  greeting: Greeting | undefined;
  /** Why it could not be started or listed, the last time that was tried. */
  problem: string | undefined;
  /** When the start or listing that is under way began. */
  busySince = 0;
  readonly #how: Launch["how"];
  readonly #clients: Clients;
  readonly #timeoutMs: number;
  readonly #events: UpstreamEvents;
  /** Those that have not ended yet. Only `#run` takes requests. */
  readonly #runs = new Set<ServerRun>();
  readonly #watched = new Set<string>();
  readonly #unwatch: (() => void) | undefined;
  #run: ServerRun | undefined;
  /** Whether `problem` may be told to a model. */
  #isExplained = false;
  #refreshing: Promise<void> | undefined;
  #queued: Promise<void> | undefined;
  #isClosed = false;

  constructor({ name, entry }: ConfiguredServer, how: Launch["how"], clients: Clients, events: UpstreamEvents) {
    this.name = name;
    this.prefix = entry.prefix ?? "";
    this.#how = how;
    this.#clients = clients;
    this.#timeoutMs = (entry.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
    this.#events = events;
    if ("url" in how && how.signIn)
      this.#unwatch = watchStored(how.url, (isNewSignIn) => (isNewSignIn ? void this.refresh() : events.changed()));
  }

  /** The start or listing that is under way. */
  get busy(): Promise<void> | undefined {
    return this.#queued ?? this.#refreshing;
  }

  /** Undefined if it is running and its tools are known to be current. It never rejects. */
  ready(): Promise<void> | undefined {
    if (this.busy) return this.busy;
    return this.#run && this.problem === undefined && !this.#isDueForRestart() ? undefined : this.refresh();
  }

  /** Starts it if it is down, and asks for its tools again. It never rejects. */
  refresh(): Promise<void> {
    if (!this.#refreshing)
      return (this.#refreshing = this.#startAndList().finally(() => (this.#refreshing = undefined)));
    return (this.#queued ??= this.#refreshing.then(async () => {
      await sleep(RELIST_PAUSE_MS);
      this.#queued = undefined;
      return this.refresh();
    }));
  }

  /** Its tools may depend on what the clients can do, and only a new run can be told that in a handshake. */
  clientsChanged(): void {
    if (this.busy) void this.busy.then(() => (this.#isDueForRestart() ? this.refresh() : undefined));
    else if (this.#run?.peer.isStateless || this.#isDueForRestart()) void this.refresh();
  }

  rootsChanged(client: object): void {
    this.#run?.relay.roots.changedFor(client, this.#clients.sole);
  }

  async setLogLevel(): Promise<void> {
    await this.#run?.setLogLevel(this.#timeoutMs);
  }

  /** A page of one of its lists. */
  async list(method: string, params: JsonObject): Promise<Answer> {
    return (await this.#readied()).request(method, params, { timeoutMs: this.#timeoutMs });
  }

  /** Has it report the changes of a resource, after a restart too. */
  async watch(uri: string, { signal }: PassOnOptions): Promise<Answer> {
    const answer = await (await this.#readied()).watch(uri, { timeoutMs: this.#timeoutMs, signal });
    if ("result" in answer) this.#watched.add(uri);
    return answer;
  }

  async passOn(method: string, params: JsonObject, options: PassOnOptions): Promise<Answer> {
    return (await this.#readied()).passOn(method, params, { ...options, timeoutMs: this.#timeoutMs });
  }

  /** `definition` is the one that the call was judged by. */
  async call(definition: ToolDefinition, args: JsonObject, context: ToolContext): Promise<Answer> {
    const waiting = this.ready();
    if (waiting) await waiting;
    const run = this.#running();
    if (!this.tools?.includes(definition))
      throw new NotDispatchedError("The tool's definition changed after the call was decided.");

    const { meta, signal, onProgress, caller } = context;
    const params = { name: definition.name, arguments: args, _meta: meta };
    try {
      return await run.passOn(
        "tools/call",
        params,
        { timeoutMs: this.#timeoutMs, signal, onProgress, caller },
        definition,
      );
    } catch (error) {
      if (error instanceof ExplainedFailure) this.#log(error.message);
      // While it works on other calls, it is left to them.
      if (error instanceof Unresponsive && run.relay.isIdle)
        run.peer.end("was stopped, since it gave a call no answer in time, or too large a one");
      if (this.#run !== run) void this.ready();
      throw error;
    }
  }

  warn(text: string): void {
    this.#log(`warning: ${text}`);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#unwatch?.();
    for (const { peer } of this.#runs) peer.end("was stopped");
    await Promise.all(Array.from(this.#runs, ({ peer }) => peer.closed));
  }

  #isDueForRestart(): boolean {
    return this.#run !== undefined && this.#run.isOutdated && this.#run.relay.isIdle;
  }

  async #readied(): Promise<ServerRun> {
    await this.ready();
    return this.#running();
  }

  #running(): ServerRun {
    if (this.#run && this.problem === undefined) return this.#run;
    throw new (this.#isExplained ? ExplainedFailure : NotDispatchedError)(this.problem ?? "The server is not running.");
  }

  async #startAndList(): Promise<void> {
    const [toolsBefore, problemBefore] = [this.tools, this.problem];
    const timeoutMs = Math.max(this.#timeoutMs, SHORTEST_START_MS);
    this.busySince = Date.now();
    if (this.#isDueForRestart()) this.#run?.peer.end("is started again, to be told what a new client can do");
    try {
      const earlier = this.#run;
      const listed = earlier && (await this.#listAgain(earlier));
      this.#takeTools(listed ?? (await this.#list(await this.#start(timeoutMs), timeoutMs)));
      this.problem = undefined;
    } catch (error) {
      this.problem = clip(this.#events.secrets().concealText(messageOf(error)), 500);
      this.#isExplained = error instanceof ExplainedFailure;
      if (this.#run?.relay.isIdle) this.#dropRun();
    }
    if (!this.#isClosed && (this.tools !== toolsBefore || this.problem !== problemBefore)) this.#events.changed();
  }

  /** Undefined if the run has ended meanwhile, as a session can while nobody is looking. */
  async #listAgain(run: ServerRun): Promise<ToolDefinition[] | undefined> {
    try {
      return await this.#list(run, this.#timeoutMs);
    } catch (error) {
      if (this.#run !== run) return undefined;
      if (error instanceof SignInError || this.problem !== undefined) throw error;
      this.warn(`its tools could not be listed again, so the last list stands. ${messageOf(error)}`);
      return this.tools;
    }
  }

  #dropRun(): void {
    const run = this.#run;
    this.#run = undefined;
    run?.peer.end("was stopped");
  }

  #list(run: ServerRun, timeoutMs: number): Promise<ToolDefinition[]> {
    const stuck = setInterval(() => run.relay.roots.release(undefined), ROOTS_HELD_MS).unref();
    const ask: Ask = async (method, params) => {
      const answer = await run.request(method, params, { timeoutMs });
      // One that has only resources or prompts may refuse with any error.
      return "error" in answer && !run.greeting?.capabilities["tools"] ? NO_SUCH_METHOD : answer;
    };
    return listTools(ask, (text) => this.warn(text)).finally(() => clearInterval(stuck));
  }

  async #start(timeoutMs: number): Promise<ServerRun> {
    const how = this.#how;
    const discoversFirst = this.#clients.prefersStateless;
    const run = await this.#greeted(how, timeoutMs, discoversFirst).catch((error: unknown) => {
      // The spec's fallback to the older HTTP transport.
      if ("url" in how && !how.legacySse && isUnknownRequest(error))
        return this.#greeted({ ...how, legacySse: true }, timeoutMs, false).catch(() => Promise.reject(error));
      // Some servers end at any first message but initialize.
      if (!("url" in how) && discoversFirst && !this.#run) return this.#greeted(how, timeoutMs, false);
      throw error;
    });
    await run.setLogLevel(timeoutMs);
    for (const uri of this.#watched) run.watch(uri, { timeoutMs }).catch(() => {});
    return run;
  }

  async #greeted(how: Launch["how"], timeoutMs: number, discoversFirst: boolean): Promise<ServerRun> {
    const isHttp = "url" in how;
    const [{ ServerRun }, { openProcessLink }] = await Promise.all([
      import("./server-run.js"),
      import("./process-link.js"),
    ]);
    const { openHttpLink } = isHttp ? await import("./http/http-link.js") : {};
    this.#dropRun();
    // The last process may still hold a port or a lock.
    await Promise.all([this.#events.vacated(), ...(isHttp ? [] : Array.from(this.#runs, ({ peer }) => peer.closed))]);
    if (this.#isClosed) throw new Error("The server was stopped.");

    const run: ServerRun = new ServerRun(
      (events) =>
        isHttp
          ? openHttpLink!(how, events, (secrets) => this.#events.conceal?.(secrets))
          : openProcessLink(how, events),
      isHttp,
      this.#clients,
      {
        log: (line) => this.#log(line),
        notification: (method, params) => this.#takeNotification(method, params),
        lost: (cause) => {
          if (this.#run !== run) return;
          this.#run = undefined;
          if (!this.#isClosed) this.#log(`The server ${cause}.`);
        },
      },
    );
    this.#run = run;
    this.#runs.add(run);
    void run.peer.closed.then(() => this.#runs.delete(run));
    this.greeting = await run.greet(timeoutMs, discoversFirst && !(isHttp && how.legacySse));
    return run;
  }

  /** A definition that is unchanged stays the same object, which is how a waiting call knows it. */
  #takeTools(listed: ToolDefinition[]): void {
    const known = new Map(this.tools?.map((tool) => [jcs(tool), tool]));
    const tools = listed.map((tool) => known.get(jcs(tool)) ?? tool);
    if (tools.length !== this.tools?.length || tools.some((tool, index) => tool !== this.tools?.[index]))
      this.tools = tools;
  }

  #takeNotification(method: string, params: JsonObject): void {
    if (method === "notifications/tools/list_changed") return void this.refresh();
    if (method !== "notifications/message") return this.#events.notification(method, params);
    const { data } = params;
    return this.#log(typeof data === "string" ? data : JSON.stringify(data ?? null));
  }

  #log(line: string): void {
    this.#events.log(visible(`[${this.name}] ${clip(this.#events.secrets().concealText(line), MAX_LOG_LINE)}`));
  }
}
