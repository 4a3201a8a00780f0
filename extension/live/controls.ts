import * as vscode from "vscode";
import type { Payload } from "../../sandbox/editor/protocol.js";
import type { JsonObject } from "../../sandbox/util/json.js";
import type { LiveState } from "../panel/messages.js";
import type { Sandbox } from "../sandbox.js";

const NOBODY: Payload<"clients"> = { clients: [], userSaid: null };

/** The live gate's tools and clients as the panel shows them, and what a person asks of that gate. */
export class LiveControls {
  readonly #sandbox: Sandbox;
  readonly #changed = new vscode.EventEmitter<LiveState>();
  readonly onChange = this.#changed.event;
  #tools: LiveState["tools"] = [];
  #connected = NOBODY;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
    sandbox.on("config", ({ tools }) => {
      this.#tools = tools.map(({ name, description, inputSchema, definitionChange }) => ({
        name,
        description,
        inputSchema,
        definitionChange,
      }));
      this.#changed.fire(this.state);
    });
    sandbox.on("clients", (connected) => {
      this.#connected = connected;
      this.#changed.fire(this.state);
    });
    sandbox.onStatus(({ state }) => {
      if (state !== "stopped" && state !== "crashed") return;
      this.#tools = [];
      this.#connected = NOBODY;
      this.#changed.fire(this.state);
    });
  }

  get state(): LiveState {
    const { clients, userSaid } = this.#connected;
    const isShared = (label: string): boolean => clients.filter((client) => client.label === label).length > 1;
    return {
      tools: this.#tools,
      userSaid,
      clients: clients.map(({ id, label, userSaid: own }) => ({
        id,
        label: isShared(label) ? `${label} ${id.slice(0, 4)}` : label,
        userSaid: own,
      })),
    };
  }

  async tellUserSaid(userSaid: string, clientId: string | null): Promise<void> {
    await this.#sandbox.request("hear", { userSaid, clientId });
  }

  /** Gives the call's id once it has ended, which may be after a wait for approval. */
  async callTool(tool: string, args: JsonObject): Promise<string> {
    return (await this.#sandbox.request("callTool", { tool, arguments: args }, null)).callId;
  }

  async acceptDefinition(tool: string, definition: JsonObject): Promise<void> {
    await this.#sandbox.request("acceptDefinition", { tool, definition });
  }
}
