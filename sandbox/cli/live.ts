import { randomUUID } from "node:crypto";
import type { Config } from "../config/config.js";
import { addPins } from "../config/pins.js";
import { Gate, type GateOptions } from "../gate/gate.js";
import type { ToolDefinition } from "../gate/tool.js";
import { Interceptor } from "../host/interceptor.js";
import { HostKey } from "../host/stamps.js";
import { StandInHost } from "../host/stand-in.js";
import { jcs } from "../intent/canonical.js";
import type { JsonObject } from "../intent/json.js";
import { Connection } from "../mcp/connection.js";
import type { Send } from "../mcp/door.js";
import { RunningConfig } from "../mcp/running-config.js";
import { type Toolbox, publishedTools, showDefinitions, toolboxOf } from "../mcp/toolbox.js";
import { Catalog } from "../mcp/upstream/catalog.js";
import { Mocks } from "../mocks/mocks.js";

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
  catalog: Catalog;
  standIn: StandInHost | undefined;
}

/** The gate that real clients call, with the tools behind it. `serve` and the extension each run one. */
export class LiveGate {
  readonly gate: Gate;
  /** An attached debugger. */
  tap: Pick<GateOptions, "pause" | "onRecord"> | undefined;
  #running: RunningConfig;
  readonly #options: LiveOptions;
  readonly #key = new HostKey(process.env["GATEHOUSE_HOST_KEY"] || undefined);
  readonly #mocks = new Mocks();
  readonly #clients = new Map<string, Client>();
  #toolbox: Toolbox;
  #lastPublished: string | undefined;
  #listedAt = Date.now();
  #userSaid: string | undefined;

  constructor(running: RunningConfig, options: LiveOptions) {
    this.#running = running;
    this.#options = options;
    this.#userSaid = options.userSaid;
    this.#toolbox = toolboxOf(this.config, this.#mocks);
    this.gate = new Gate({
      ...options,
      key: this.#key,
      policy: () => this.config,
      tool: (name) => this.#toolbox.get(name),
      pause: (judged, signal) => this.tap?.pause?.(judged, signal),
      onRecord: (record) => {
        options.onRecord?.(record);
        this.tap?.onRecord?.(record);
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

  get toolbox(): Toolbox {
    return this.#toolbox;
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
    const change = this.#toolbox.get(tool)?.definitionChange;
    if (!change) throw new Error("This tool has no change to accept any more.");
    if (jcs(this.config.secrets?.conceal(change.current) ?? change.current) !== jcs(shown))
      throw new Error("The definition has changed again since. Review the latest one, from the Tools view.");
    addPins(this.config.file, [change.current]);
    this.#running.rereadPins();
  }

  /** Gives the user's message to one client's host, or to all, those that connect later too. False if that client is gone. */
  hear(userSaid: string, clientId: string | null): boolean {
    if (clientId === null) this.#userSaid = userSaid || undefined;
    const hearers = [...this.#clients].filter(([id]) => (clientId ?? id) === id);
    if (userSaid) for (const [, { standIn }] of hearers) standIn?.hear(userSaid);
    this.#options.onClients?.();
    return clientId === null || hearers.length > 0;
  }

  /** A host whose stamps this gate accepts, and that has seen only what a client which connects now would have. */
  newHost(): Interceptor {
    const host = new Interceptor({ key: this.#key, policy: () => this.config });
    showDefinitions(host, this.#toolbox);
    if (this.#userSaid) host.beginTurn(this.#userSaid);
    return host;
  }

  /** Each connection has a host of its own, so what one client has seen lends no trust to another. */
  async connect(transport: string, send: Send): Promise<Connection> {
    const { host, isWatched, onClients } = this.#options;
    await this.#running.settled();
    const id = randomUUID();
    const standIn = host === "stand-in" ? new StandInHost({ key: this.#key, policy: () => this.config }) : undefined;
    const catalog = new Catalog(() => this.#running, standIn?.interceptor);

    let shown: Toolbox | undefined;
    const showTools = (): undefined => {
      if (standIn && shown !== this.#toolbox) showDefinitions(standIn.interceptor, (shown = this.#toolbox));
    };
    const connection = await Connection.open(
      {
        gate: this.gate,
        conversation: { id, kind: "live", label: transport, config: this.config.file },
        transport,
        standIn,
        catalog,
        elicits: isWatched === undefined,
        tools: () => this.#currentTools().finally(showTools),
        prepare: (tool) => this.readyFor(tool)?.then(showTools) ?? showTools(),
        onGreeted: onClients,
        onClose: () => this.#clients.delete(id) && onClients?.(),
      },
      send,
    );
    if (this.#userSaid) standIn?.hear(this.#userSaid);
    this.#clients.set(id, { connection, catalog, standIn });
    return connection;
  }

  /** Resolves once the tool's server is running and its definition is current. */
  readyFor(tool: string): Promise<unknown> | undefined {
    if (this.#toolbox.get(tool)?.definitionChange) this.#running.rereadPins();
    return this.#running.readyFor(tool);
  }

  async #currentTools(): Promise<ToolDefinition[]> {
    if ([...this.#toolbox.values()].some((tool) => tool.definitionChange)) this.#running.rereadPins();
    const isStale = Date.now() - this.#listedAt > LIST_FRESH_MS;
    if (isStale) this.#listedAt = Date.now();
    await (isStale ? this.#running.relist() : this.#running.settled());
    const tools = this.#published();
    this.#lastPublished ??= JSON.stringify(tools);
    return tools;
  }

  #published(): ToolDefinition[] {
    return publishedTools(this.config, this.#toolbox, { enforced: !this.#options.auditOnly });
  }

  #listen(how: "on" | "off"): void {
    this.#running[how]("change", this.#takeChange)[how]("notification", this.#relay);
  }

  readonly #relay = (method: string, params: JsonObject): void => {
    for (const { connection, catalog } of this.#clients.values())
      if (catalog.concerns(method, params)) connection.notify(method, params);
  };

  readonly #takeChange = (): void => {
    this.#toolbox = toolboxOf(this.config, this.#mocks);
    const published = this.#clients.size > 0 ? JSON.stringify(this.#published()) : undefined;
    if (published === this.#lastPublished) return;
    this.#lastPublished = published;
    for (const { connection } of this.#clients.values()) connection.notify("notifications/tools/list_changed");
  };
}
