// One of the user's servers, kept running. A call is sent to it once, whatever happens to it afterwards.
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_TIMEOUT_SECONDS } from "../../config/server-schema.js";
import type { ConfiguredServer } from "../../config/servers.js";
import type { ToolContext, ToolDefinition } from "../../gate/tool.js";
import { NotDispatchedError } from "../../guard/execute.js";
import { jcs } from "../../intent/canonical.js";
import type { Answer } from "../../record/answer.js";
import type { Secrets } from "../../record/secrets.js";
import type { JsonObject } from "../../util/json.js";
import { clip, messageOf, visible } from "../../util/text.js";
import { type InitializeResult, initialize } from "./handshake.js";
import type { Launch } from "./launch.js";
import { type Ask, listTools } from "./listing.js";
import { Peer, type RequestOptions, TimeoutError } from "./peer.js";
import { openProcessLink } from "./process-link.js";

/** A first start may have to download the server. */
const SHORTEST_START_MS = 30_000;
/** A server that answers each list with "it has changed" must not keep the gate busy. */
const RELIST_PAUSE_MS = 50;
const MAX_LOG_LINE = 2000;

export interface UpstreamEvents {
  /** Its tools, or its problem, are not what they were. */
  changed(): void;
  notification(method: string, params: JsonObject): void;
  log(line: string): void;
  /** Those of every server, since one may print another's. */
  secrets(): Secrets;
  /** Resolves once the servers that a reload replaced have ended. */
  vacated(): Promise<unknown>;
}

export class Upstream {
  readonly name: string;
  readonly prefix: string;
  /** The last that it listed. They outlast a crash, so that a call can start it again. */
  tools: ToolDefinition[] | undefined;
  initialized: InitializeResult | undefined;
  /** Why it could not be started or listed, the last time that was tried. */
  problem: string | undefined;
  readonly #how: Launch["how"];
  readonly #timeoutMs: number;
  readonly #events: UpstreamEvents;
  readonly #ending = new Set<Promise<void>>();
  #peer: Peer | undefined;
  #refreshing: Promise<void> | undefined;
  #queued: Promise<void> | undefined;
  #isClosed = false;

  constructor({ name, entry }: ConfiguredServer, how: Launch["how"], events: UpstreamEvents) {
    this.name = name;
    this.prefix = entry.prefix ?? "";
    this.#how = how;
    this.#timeoutMs = (entry.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
    this.#events = events;
  }

  /** The start or listing that is under way. */
  get busy(): Promise<void> | undefined {
    return this.#queued ?? this.#refreshing;
  }

  /** Undefined if it is running and its tools are known to be current. It never rejects. */
  ready(): Promise<void> | undefined {
    return this.busy ?? (this.#peer && this.problem === undefined ? undefined : this.refresh());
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

  async request(method: string, params: JsonObject, options: Omit<RequestOptions, "timeoutMs"> = {}): Promise<Answer> {
    await this.ready();
    return this.#running().request(method, params, { ...options, timeoutMs: this.#timeoutMs });
  }

  /** `definition` is the one that the call was judged by. */
  async call(definition: ToolDefinition, args: JsonObject, { meta, signal, onProgress }: ToolContext): Promise<Answer> {
    const waiting = this.ready();
    if (waiting) await waiting;
    const peer = this.#running();
    if (!this.tools?.includes(definition))
      throw new NotDispatchedError("The tool's definition changed after the call was decided.");

    const params = { name: definition.name, arguments: args, ...(Object.keys(meta).length > 0 && { _meta: meta }) };
    try {
      return await peer.request("tools/call", params, { timeoutMs: this.#timeoutMs, signal, onProgress });
    } catch (error) {
      if (error instanceof TimeoutError) void peer.end("was stopped, since it gave a call no answer in time");
      if (this.#peer !== peer) void this.ready();
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    void this.#peer?.end("was stopped");
    await Promise.all(this.#ending);
  }

  #running(): Peer {
    if (this.#peer && this.problem === undefined) return this.#peer;
    throw new NotDispatchedError(this.problem ?? "The server is not running.");
  }

  async #startAndList(): Promise<void> {
    const [toolsBefore, problemBefore] = [this.tools, this.problem];
    const timeoutMs = Math.max(this.#timeoutMs, SHORTEST_START_MS);
    try {
      const peer = this.#peer ?? (await this.#start(timeoutMs));
      const ask: Ask = (method, params) => peer.request(method, params, { timeoutMs });
      this.#takeTools(await listTools(ask, (text) => this.#log(text)));
      this.problem = undefined;
    } catch (error) {
      this.problem = clip(this.#events.secrets().concealText(messageOf(error)), 500);
      void this.#peer?.end("was stopped, since its tools could not be listed");
    }
    if (!this.#isClosed && (this.tools !== toolsBefore || this.problem !== problemBefore)) this.#events.changed();
  }

  async #start(timeoutMs: number): Promise<Peer> {
    const how = this.#how;
    const { openHttpLink } = "url" in how ? await import("./http-link.js") : {};
    // The last run may still hold a port or a lock.
    await Promise.all([...this.#ending, this.#events.vacated()]);
    if (this.#isClosed) throw new Error("The server was stopped.");

    const peer: Peer = new Peer(
      (events) => ("url" in how ? openHttpLink!(how, events) : openProcessLink(how, events)),
      {
        log: (line) => this.#log(line),
        notification: (method, params) => this.#takeNotification(method, params),
        lost: (cause) => {
          this.#peer = undefined;
          const ended: Promise<void> = peer.end(cause).finally(() => this.#ending.delete(ended));
          this.#ending.add(ended);
          if (!this.#isClosed) this.#log(`The server ${cause}.`);
        },
      },
    );
    this.#peer = peer;
    this.initialized = await initialize(peer, timeoutMs);
    return peer;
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
