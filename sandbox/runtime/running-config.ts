// A configuration with its servers: they outlive a reload, and their tools can change between two calls.
import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { readPins } from "../config/pins.js";
import type { ConfiguredServer } from "../config/servers.js";
import { jcs } from "../intent/canonical.js";
import { Clients, type Introduction } from "../mcp/upstream/clients.js";
import { type Launch, launchOf } from "../mcp/upstream/launch.js";
import { PATIENCE_MS } from "../mcp/upstream/merged-lists.js";
import { Upstream } from "../mcp/upstream/upstream.js";
import { type Secret, Secrets } from "../record/secrets.js";
import type { JsonObject } from "../util/json.js";
import { type Problem, problemsOf, throwIfErrors, unlessBroken } from "../yaml/problem.js";
import { attachServers } from "./attach-servers.js";
import type { OpenedConfig } from "./open-config.js";
import { codeHashOf } from "./server-sources.js";

interface Events {
  /** `current` is not what it was. */
  change: [];
  notification: [method: string, params: JsonObject];
}

export class RunningConfig extends EventEmitter<Events> {
  readonly clients: Clients;
  readonly #log: (line: string) => void;
  /** By all that a server is started with, its code included, so that only a changed one is restarted. */
  #upstreams = new Map<string, Upstream>();
  /** They only grow, since a record may still quote a server that is gone. */
  readonly #secretsSeen: Secret[] = [];
  #secrets = new Secrets([]);
  #unlaunchable: Problem[] = [];
  #stopping: Promise<unknown> = Promise.resolve();
  /** When a server first had tools to offer. */
  #usableSince = 0;
  #base: OpenedConfig;
  #current: OpenedConfig;

  /** It starts nothing yet. */
  constructor(
    opened: OpenedConfig,
    log: (line: string) => void = (line) => console.error(line),
    clients = new Clients(),
  ) {
    super();
    this.clients = clients;
    this.#log = log;
    this.#base = this.#current = opened;
  }

  /** Without what its servers offer. */
  get base(): OpenedConfig {
    return this.#base;
  }

  get current(): OpenedConfig {
    return this.#current;
  }

  get upstreams(): Upstream[] {
    return [...this.#upstreams.values()];
  }

  /** Takes a reloaded configuration, and stops the servers that it no longer has as they are. */
  replace(opened: OpenedConfig): void {
    this.#base = opened;
    this.#plan(this.#upstreams.size + this.#unlaunchable.length > 0);
  }

  /** Starts each server that is down, and asks the others for their tools again. A failure is among `current.problems`. */
  async start(): Promise<void> {
    if (this.#base.config.servers.length === 0) return;
    this.#plan(true);
    await this.#refreshAll();
  }

  /** Asks for the tools again. A server that is slow to answer, or down, keeps its last list for now. */
  async relist(): Promise<void> {
    void this.#refreshAll();
    await this.promptly();
  }

  meet(client: Introduction): void {
    if (this.clients.meet(client)) for (const upstream of this.upstreams) upstream.clientsChanged();
  }

  /** As `settled`, but once one server has tools, the others get only a short while. Clients are told when they follow. */
  promptly(): Promise<unknown> | undefined {
    const all = this.settled();
    if (!all) return undefined;
    const { upstreams } = this;
    const firstUsable = Promise.any(
      upstreams.map(async (one) => one.tools ?? (await one.busy, one.tools) ?? Promise.reject()),
    );
    const patience = firstUsable.then(() => {
      this.#usableSince ||= Date.now();
      const since = Math.max(this.#usableSince, ...upstreams.map(({ busy, busySince }) => (busy ? busySince : 0)));
      return sleep(Math.max(0, since + PATIENCE_MS - Date.now()), undefined, { ref: false });
    });
    return Promise.race([all, patience.catch(() => all)]);
  }

  /** What a call has to wait for, so that it is judged by what its tool is now. */
  readyFor(tool: string): Promise<unknown> | undefined {
    if (this.#upstreams.size === 0) return undefined;
    const { provided, bindings } = this.#current.config;
    const server = provided.get(tool)?.server ?? bindings.get(tool)?.entry.server;
    if (server === undefined) return this.settled();
    return this.upstreams.find(({ name }) => name === server)?.ready();
  }

  /** The starts and listings that are under way, if any are. */
  settled(): Promise<unknown> | undefined {
    const busy = this.upstreams.flatMap((upstream) => upstream.busy ?? []);
    return busy.length > 0 ? Promise.all(busy) : undefined;
  }

  /** Another process may have accepted a definition. A damaged file accepts nothing new. */
  rereadPins(): void {
    const { config } = this.#base;
    const pins = unlessBroken(() => readPins(config.file)) ?? config.pins;
    if (jcs([...pins]) === jcs([...config.pins])) return;
    this.#base = { ...this.#base, config: { ...config, pins } };
    this.#attach();
  }

  async close(): Promise<void> {
    await Promise.all([this.#stopping, ...this.upstreams.map((upstream) => upstream.close())]);
  }

  #refreshAll(): Promise<unknown> {
    return Promise.all(this.upstreams.map((upstream) => upstream.busy ?? upstream.refresh()));
  }

  #plan(wanted: boolean): void {
    const before = this.#upstreams;
    this.#upstreams = new Map();
    this.#unlaunchable = (wanted ? this.#base.config.servers : []).flatMap((server) =>
      problemsOf(() => {
        const launch = launchOf(server);
        const key = jcs([server.name, server.entry, launch.how, codeHashOf(launch.how)]);
        if (!before.has(key)) this.#secretsSeen.push(...launch.secrets);
        this.#upstreams.set(key, before.get(key) ?? this.#upstreamOf(server, launch));
        return [];
      }),
    );
    this.#secrets = new Secrets(this.#secretsSeen);
    const dropped = [...before].filter(([key]) => !this.#upstreams.has(key));
    this.#stopping = Promise.all([this.#stopping, ...dropped.map(([, upstream]) => upstream.close())]);
    this.#attach();
  }

  #upstreamOf(server: ConfiguredServer, launch: Launch): Upstream {
    return new Upstream(server, launch.how, this.clients, {
      changed: () => this.#attach(),
      notification: (...heard) => void this.emit("notification", ...heard),
      log: this.#log,
      secrets: () => this.#secrets,
      conceal: (secrets) => {
        this.#secretsSeen.push(...secrets);
        this.#secrets = new Secrets(this.#secretsSeen);
      },
      vacated: () => this.#stopping,
    });
  }

  #attach(): void {
    const base = this.#base;
    const attached = base.config.servers.length === 0 ? base : attachServers(base, this.upstreams, this.#secrets);
    // A token can be refreshed while a replay holds on to this configuration.
    if (attached !== base) Object.defineProperty(attached.config, "secrets", { get: () => this.#secrets });
    this.#current = { ...attached, problems: [...this.#unlaunchable, ...attached.problems] };
    this.emit("change");
  }
}

/** For a command: starts the servers, and throws an InputError if the gate cannot usefully or safely run with them. */
export async function startServers(running: RunningConfig, { waitsForAll = true } = {}): Promise<void> {
  const starting = running.start();
  await (waitsForAll ? starting : running.promptly());
  const { config, problems } = running.current;
  const noneRuns = config.servers.length > 0 && !running.upstreams.some(({ tools }) => tools);
  throwIfErrors(problems.filter((problem) => noneRuns || problem.opensGateFor !== undefined));
}
