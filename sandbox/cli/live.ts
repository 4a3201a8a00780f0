import { randomUUID } from "node:crypto";
import type { Config } from "../config/config.js";
import { Gate, type GateOptions } from "../gate/gate.js";
import { HostKey } from "../host/stamps.js";
import { StandInHost } from "../host/stand-in.js";
import { Connection } from "../mcp/connection.js";
import type { Send } from "../mcp/door.js";
import { type Toolbox, publishedTools, toolboxOf } from "../mcp/toolbox.js";
import { Mocks } from "../mocks/mocks.js";
import { Interceptor } from "../host/interceptor.js";

export interface LiveOptions extends Pick<GateOptions, "audit" | "onRecord" | "auditOnly" | "isWatched"> {
  host: "stand-in" | "client";
  userSaid?: string;
}

/** The gate that real clients call, with the tools behind it. `serve` and the extension each run one. */
export class LiveGate {
  readonly gate: Gate;
  /** An attached debugger. */
  tap: Pick<GateOptions, "pause" | "onRecord"> | undefined;
  readonly #options: LiveOptions;
  readonly #key = new HostKey(process.env["GATEHOUSE_HOST_KEY"] || undefined);
  readonly #mocks = new Mocks();
  #config: Config;
  #toolbox: Toolbox;

  constructor(config: Config, options: LiveOptions) {
    this.#options = options;
    this.#config = config;
    this.#toolbox = toolboxOf(config, this.#mocks);
    this.gate = new Gate({
      ...options,
      key: this.#key,
      policy: () => this.#config,
      tool: (name) => this.#toolbox.get(name),
      pause: (judged, signal) => this.tap?.pause?.(judged, signal),
      onRecord: (record) => {
        options.onRecord?.(record);
        this.tap?.onRecord?.(record);
      },
    });
  }

  get config(): Config {
    return this.#config;
  }

  get toolbox(): Toolbox {
    return this.#toolbox;
  }

  reconfigure(config: Config): void {
    this.#config = config;
    this.#toolbox = toolboxOf(config, this.#mocks);
  }

  /** A host that has seen nothing, and whose stamps this gate accepts. */
  newHost(): Interceptor {
    return new Interceptor({ key: this.#key, policy: () => this.#config });
  }

  /** Each connection has a host of its own, so what one client has seen lends no trust to another. */
  connect(transport: string, send: Send): Promise<Connection> {
    const { host, userSaid } = this.#options;
    const standIn = host === "stand-in" ? new StandInHost({ key: this.#key, policy: () => this.#config }) : undefined;
    if (userSaid) standIn?.hear(userSaid);
    const conversation = { id: randomUUID(), kind: "live" as const, label: transport, config: this.#config.file };
    return Connection.open(
      { gate: this.gate, tools: () => publishedTools(this.#config, this.#toolbox), conversation, transport, standIn },
      send,
    );
  }
}
