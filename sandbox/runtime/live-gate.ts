import { randomUUID } from "node:crypto";
import type { Config } from "../config/config.js";
import { addPins } from "../config/pins.js";
import type { ConversationEvent } from "../conversation/events.js";
import type { ConversationStore } from "../conversation/store.js";
import { Gate, type GateOptions } from "../gate/gate.js";
import type { CallRequest } from "../gate/request.js";
import type { ToolDefinition } from "../gate/tool.js";
import { Interceptor } from "../host/interceptor.js";
import { HostKey } from "../host/stamps.js";
import { jcs } from "../intent/canonical.js";
import type { Connection } from "../mcp/server/connection.js";
import type { Send } from "../mcp/server/transport.js";
import { PassThrough } from "../mcp/upstream/pass-through.js";
import { Mocks } from "../mocks/mocks.js";
import type { WorldSeed } from "../mocks/world.js";
import type { CallRecord } from "../record/record.js";
import { isJsonObject, own, type JsonObject } from "../util/json.js";
import { untilAborted } from "../util/signals.js";
import { clip } from "../util/text.js";
import { ClientHost } from "./client-host.js";
import { Conversations } from "./conversations.js";
import { ObservedConnection, Presence } from "./presence.js";
import { RunningConfig } from "./running-config.js";
import { type Tools, publishedTools, realName, showDefinitions, toolsOf, underRealName } from "./tools.js";

/** Some servers cannot say that their tools have changed, so a client's question is passed on if the list is older. */
const LIST_FRESH_MS = 2000;
const CHANGES = ["resources/updated", "resources/list_changed", "prompts/list_changed"].map(
  (change) => `notifications/${change}`,
);

export interface LiveOptions extends Pick<GateOptions, "audit" | "onRecord" | "auditOnly" | "isWatched"> {
  host: "stand-in" | "client";
  userSaid?: string;
  world?: WorldSeed;
  /** Without one, a conversation lasts only as long as it is in memory. */
  store?: ConversationStore;
  /** Runs before each call of a client's is decided. */
  beforeCall?: () => void;
  /** `connected` has changed. */
  onClients?: () => void;
}

interface Client {
  connection: Connection;
  passThrough: PassThrough;
  /** Absent: the client stamps its own calls. */
  standIn: ClientHost | undefined;
  /** Absent: it is there until its connection closes. */
  presence: Presence | undefined;
  label(): string;
  saidToItAlone?: string;
}

/** The gate that real clients call, with the tools behind it. `serve` and the extension each run one. */
export class LiveGate {
  readonly gate: Gate;
  /** An attached debugger. */
  pauser: Pick<GateOptions, "pause" | "onRecord"> | undefined;
  #running: RunningConfig;
  readonly #options: LiveOptions;
  readonly #key = new HostKey(process.env["GATEHOUSE_HOST_KEY"] || undefined);
  readonly #mocks: Mocks;
  readonly #clients = new Map<string, Client>();
  readonly #conversations: Conversations;
  #tools: Tools;
  #lastPublished: string | undefined;
  #listedAt = Date.now();
  #userSaid: string | undefined;

  constructor(running: RunningConfig, options: LiveOptions) {
    this.#running = running;
    this.#options = options;
    this.#userSaid = options.userSaid;
    this.#mocks = new Mocks(options.world);
    this.#tools = toolsOf(this.config, this.#mocks);
    this.#conversations = new Conversations({ key: this.#key, policy: () => this.config, store: options.store });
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
    for (const { passThrough } of this.#clients.values()) passThrough.meetAgain();
    this.#takeChange();
  }

  get config(): Config {
    return this.#running.current.config;
  }

  get tools(): Tools {
    return this.#tools;
  }

  /** For showing: the message given to each client alone, and the one that a new client is taken to have had. */
  get connected(): { clients: { id: string; label: string; userSaid: string | null }[]; userSaid: string | null } {
    const shown = (text: string | undefined): string | null =>
      text ? (this.config.secrets?.concealText(text) ?? text) : null;
    const present = [...this.#clients].filter(([, { presence }]) => presence?.isThere ?? true);
    return {
      clients: present.map(([id, client]) => ({
        id,
        label: client.label(),
        userSaid: shown(client.saidToItAlone),
      })),
      userSaid: shown(this.#userSaid),
    };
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
    for (const [, client] of addressed) {
      client.standIn?.userSaid(userSaid);
      if (clientId !== null || userSaid) client.saidToItAlone = clientId === null ? undefined : userSaid;
    }
    this.#options.onClients?.();
    return clientId === null || addressed.length > 0;
  }

  /** Takes over an unknown outcome from an earlier run. What a person then does about it joins its conversation. */
  restore(record: CallRecord): void {
    this.gate.restore(
      record,
      this.#options.store?.goOn(record.conversation.id, () => this.config.secrets),
    );
  }

  /** A host whose stamps this gate accepts. It has had these events, and what a client that connects now would have. */
  newHost(events: readonly ConversationEvent[]): Interceptor {
    const host = new Interceptor({
      key: this.#key,
      policy: () => this.config,
      conversation: this.#conversations.begin(),
    });
    for (const event of events) host.conversation.add(event);
    showDefinitions(host, this.#tools);
    if (this.#userSaid) host.beginTurn(this.#userSaid);
    return host;
  }

  connect(transport: string, send: Send): Connection {
    const { host, isWatched, onClients, beforeCall } = this.#options;
    const id = randomUUID();
    const standIn = host === "stand-in" ? new ClientHost(this.#conversations) : undefined;
    const passThrough = new PassThrough(() => this.#running, standIn);
    const presence = transport === "http" && onClients ? new Presence(onClients) : undefined;
    const label = (): string =>
      connection.clientName ? `${clip(connection.clientName, 60)} (${transport})` : transport;

    let shown: Tools | undefined;
    const showTools = (): void => {
      if (standIn && shown !== this.#tools) showDefinitions(standIn, (shown = this.#tools));
    };
    const call = async (request: CallRequest): Promise<CallRecord> => {
      presence?.heard();
      const name = isJsonObject(request.params) ? own(request.params, "name") : undefined;
      const starting = typeof name === "string" ? this.readyFor(realName(this.#tools, name)) : undefined;
      // A call that is given up here still goes to the gate, which runs nothing and keeps the record.
      if (starting) await Promise.allSettled([untilAborted(starting, request.signal)]);
      request = underRealName(this.#tools, request);
      showTools();
      beforeCall?.();
      const about = { kind: "live", label: label(), config: this.config.file } as const;
      return standIn
        ? standIn.call(this.gate, { ...request, transport }, about)
        : this.gate.call({ ...request, transport, conversation: { id, ...about } });
    };
    const connection: Connection = new ObservedConnection(
      {
        call,
        passThrough,
        elicits: isWatched === undefined,
        tools: () => {
          presence?.heard();
          return this.#currentTools().finally(showTools);
        },
        toolNamed: (name) => this.#tools.get(realName(this.#tools, name))?.definition,
        onIntroduced: () => {
          presence?.heard();
          onClients?.();
        },
        onClose: () => this.#clients.delete(id) && onClients?.(),
      },
      send,
      presence,
    );
    if (this.#userSaid) standIn?.userSaid(this.#userSaid);
    this.#clients.set(id, { connection, passThrough, standIn, presence, label });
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
    await (isStale ? this.#running.relist() : this.#running.promptly());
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
    if (CHANGES.includes(method))
      for (const { connection } of this.#clients.values()) connection.notify(method, params);
  };

  readonly #takeChange = (): void => {
    this.#tools = toolsOf(this.config, this.#mocks);
    const published = this.#clients.size > 0 ? JSON.stringify(this.#published()) : undefined;
    if (published === this.#lastPublished) return;
    this.#lastPublished = published;
    for (const { connection } of this.#clients.values()) connection.notify("notifications/tools/list_changed");
  };
}
