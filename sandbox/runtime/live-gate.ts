import { randomUUID } from "node:crypto";
import type { Config } from "../config/config.js";
import { addPins } from "../config/pins.js";
import { Gate, type GateOptions } from "../gate/gate.js";
import type { ToolDefinition } from "../gate/tool.js";
import { Interceptor } from "../host/interceptor.js";
import { HostKey } from "../host/stamps.js";
import { StandInHost } from "../host/stand-in.js";
import { jcs } from "../intent/canonical.js";
import { Connection } from "../mcp/server/connection.js";
import type { Send } from "../mcp/server/transport.js";
import { PassThrough } from "../mcp/upstream/pass-through.js";
import { Mocks } from "../mocks/mocks.js";
import type { JsonObject } from "../util/json.js";
import { RunningConfig } from "./running-config.js";
import { type Tools, publishedTools, showDefinitions, toolsOf } from "./tools.js";

/** Some servers cannot say that their tools have changed, so a client's question is passed on if the list is older. */
const LIST_FRESH_MS = 2000;

export interface LiveOptions extends Pick<GateOptions, "audit" | "onRecord" | "auditOnly" | "isWatched"> {
  host: "stand-in" | "client";
  userSaid?: string;
  /** `clients` or `userSaid` has changed. */
  onClients?: () => void;
}

interface Client {
  connection: Connection;
  passThrough: PassThrough;
  standIn: StandInHost | undefined;
}

/** The gate that real clients call, with the tools behind it. `serve` and the extension each run one. */
export class LiveGate {
  readonly gate: Gate;
  /** An attached debugger. */
  pauser: Pick<GateOptions, "pause" | "onRecord"> | undefined;
  #running: RunningConfig;
  readonly #options: LiveOptions;
  readonly #key = new HostKey(process.env["GATEHOUSE_HOST_KEY"] || undefined);
  readonly #mocks = new Mocks();
  readonly #clients = new Map<string, Client>();
  #tools: Tools;
  #lastPublished: string | undefined;
  #listedAt = Date.now();
  #userSaid: string | undefined;

  constructor(running: RunningConfig, options: LiveOptions) {
    this.#running = running;
    this.#options = options;
    this.#userSaid = options.userSaid;
    this.#tools = toolsOf(this.config, this.#mocks);
    this.gate = new Gate({
      ...options,
      key: this.#key,
      policy: () => this.config,
      tool: (name) => this.#tools.get(name),
      pause: (judged, signal) => this.pauser?.pause?.(judged, signal),
      onRecord: (record) => {
        options.onRecord?.(record);
        this.pauser?.onRecord?.(record);
      },
    });
    this.#listen("on");
  }

  /** Goes over to another file's configuration, and keeps its clients. */
  follow(running: RunningConfig): void {
    this.#listen("off");
    this.#running = running;
    this.#listen("on");
    this.#takeChange();
  }

  get config(): Config {
    return this.#running.current.config;
  }

  get tools(): Tools {
    return this.#tools;
  }

  get clients(): { id: string; label: string }[] {
    return Array.from(this.#clients, ([id, { connection }]) => ({ id, label: connection.label }));
  }

  /** The message that a client is taken to have had when it connects. */
  get userSaid(): string | undefined {
    return this.#userSaid;
  }

  /** Accepts a pinned tool's definition, but only the very one that the person was shown. */
  acceptDefinition(tool: string, shown: JsonObject): void {
    const change = this.#tools.get(tool)?.definitionChange;
    if (!change) throw new Error("This tool has no change to accept any more.");
    if (jcs(this.config.secrets?.conceal(change.current) ?? change.current) !== jcs(shown))
      throw new Error("The definition has changed again since. Review the latest one, from the Tools view.");
    addPins(this.config.file, [change.current]);
    this.#running.rereadPins();
  }

  /** Gives the user's message to one client's host, or to all, those that connect later too. False if that client is gone. */
  tellUserSaid(userSaid: string, clientId: string | null): boolean {
    if (clientId === null) this.#userSaid = userSaid || undefined;
    const addressed = [...this.#clients].filter(([id]) => (clientId ?? id) === id);
    if (userSaid) for (const [, { standIn }] of addressed) standIn?.tellUserSaid(userSaid);
    this.#options.onClients?.();
    return clientId === null || addressed.length > 0;
  }

  /** A host whose stamps this gate accepts, and that has seen only what a client which connects now would have. */
  newHost(): Interceptor {
    const host = new Interceptor({ key: this.#key, policy: () => this.config });
    showDefinitions(host, this.#tools);
    if (this.#userSaid) host.beginTurn(this.#userSaid);
    return host;
  }

  /** Each connection has a host of its own, so what one client has seen lends no trust to another. */
  async connect(transport: string, send: Send): Promise<Connection> {
    const { host, isWatched, onClients } = this.#options;
    await this.#running.settled();
    const id = randomUUID();
    const standIn = host === "stand-in" ? new StandInHost({ key: this.#key, policy: () => this.config }) : undefined;
    const passThrough = new PassThrough(() => this.#running, standIn?.interceptor);

    let shown: Tools | undefined;
    const showTools = (): undefined => {
      if (standIn && shown !== this.#tools) showDefinitions(standIn.interceptor, (shown = this.#tools));
    };
    const connection = await Connection.open(
      {
        gate: this.gate,
        conversation: { id, kind: "live", label: transport, config: this.config.file },
        transport,
        standIn,
        passThrough,
        elicits: isWatched === undefined,
        tools: () => this.#currentTools().finally(showTools),
        prepare: (tool) => this.readyFor(tool)?.then(showTools) ?? showTools(),
        onInitialized: onClients,
        onClose: () => this.#clients.delete(id) && onClients?.(),
      },
      send,
    );
    if (this.#userSaid) standIn?.tellUserSaid(this.#userSaid);
    this.#clients.set(id, { connection, passThrough, standIn });
    return connection;
  }

  /** Resolves once the tool's server is running and its definition is current. */
  readyFor(tool: string): Promise<unknown> | undefined {
    if (this.#tools.get(tool)?.definitionChange) this.#running.rereadPins();
    return this.#running.readyFor(tool);
  }

  async #currentTools(): Promise<ToolDefinition[]> {
    if ([...this.#tools.values()].some((tool) => tool.definitionChange)) this.#running.rereadPins();
    const isStale = Date.now() - this.#listedAt > LIST_FRESH_MS;
    if (isStale) this.#listedAt = Date.now();
    await (isStale ? this.#running.relist() : this.#running.settled());
    const published = this.#published();
    this.#lastPublished ??= JSON.stringify(published);
    return published;
  }

  #published(): ToolDefinition[] {
    return publishedTools(this.config, this.#tools, { enforced: !this.#options.auditOnly });
  }

  #listen(how: "on" | "off"): void {
    this.#running[how]("change", this.#takeChange)[how]("notification", this.#relay);
  }

  readonly #relay = (method: string, params: JsonObject): void => {
    for (const { connection, passThrough } of this.#clients.values())
      if (passThrough.concerns(method, params)) connection.notify(method, params);
  };

  readonly #takeChange = (): void => {
    this.#tools = toolsOf(this.config, this.#mocks);
    const published = this.#clients.size > 0 ? JSON.stringify(this.#published()) : undefined;
    if (published === this.#lastPublished) return;
    this.#lastPublished = published;
    for (const { connection } of this.#clients.values()) connection.notify("notifications/tools/list_changed");
  };
}
