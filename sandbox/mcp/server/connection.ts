import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema, type ListToolsResult } from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../../package.json" with { type: "json" };
import type { CallRequest } from "../../gate/request.js";
import type { ToolDefinition } from "../../gate/tool.js";
import type { Awaitable } from "../../guard/authority.js";
import type { CallRecord } from "../../record/record.js";
import type { JsonObject } from "../../util/json.js";
import { PassThrough } from "../upstream/pass-through.js";
import { elicitApproval } from "./elicit.js";
import { GateTransport, type Send, type ToolCall } from "./transport.js";

export interface ConnectionOptions {
  /** Takes each `tools/call` to the gate. */
  call: (request: CallRequest) => Promise<CallRecord>;
  tools: () => Awaitable<ToolDefinition[]>;
  /** The resources and prompts of the servers behind the gate. */
  passThrough?: PassThrough;
  /** Whether an escalated call may be put to the person at the client. */
  elicits?: boolean;
  onInitialized?: () => void;
  onClose?: () => void;
}

/** The gated MCP server, as one client sees it. */
export class Connection {
  readonly transport: GateTransport;
  readonly #options: ConnectionOptions;
  readonly #server: Server;

  private constructor(options: ConnectionOptions, send: Send) {
    const { passThrough } = options;
    this.#options = options;
    this.transport = new GateTransport(async (call) => (await this.call(call)).wire.answer, send);

    const passedThrough = {
      resources: { listChanged: true, subscribe: true },
      prompts: { listChanged: true },
      completions: {},
    };
    this.#server = new Server(
      { name: "gatehouse", version: manifest.version },
      {
        capabilities: { tools: { listChanged: true }, ...(passThrough && passedThrough) },
        instructions: passThrough?.instructions(),
      },
    );
    this.#server.oninitialized = options.onInitialized;
    this.#server.onclose = options.onClose;
    this.#server.setRequestHandler(
      ListToolsRequestSchema,
      async () => ({ tools: await options.tools() }) as ListToolsResult,
    );
    if (passThrough) this.#relay(passThrough);
  }

  static async open(options: ConnectionOptions, send: Send): Promise<Connection> {
    const connection = new Connection(options, send);
    await connection.#server.connect(connection.transport);
    return connection;
  }

  /** The name that the client gave itself, which is only a claim. */
  get clientName(): string | undefined {
    return this.#server.getClientVersion()?.name;
  }

  call(call: ToolCall): Promise<CallRecord> {
    const askPerson = this.#options.elicits ? elicitApproval(this.#server) : undefined;
    return this.#options.call({ ...call, askPerson });
  }

  /** A client that has not said who it is yet is told nothing. */
  notify(method: string, params?: JsonObject): void {
    if (this.#server.getClientVersion()) void this.transport.send({ jsonrpc: "2.0", method, params });
  }

  close(): Promise<void> {
    return this.#server.close();
  }

  #relay(passThrough: PassThrough): void {
    this.#server.fallbackRequestHandler = async ({ method, params = {}, id }, { signal }) => {
      const onProgress = (progress: JsonObject): void =>
        void this.transport.send(
          { jsonrpc: "2.0", method: "notifications/progress", params: progress },
          { relatedRequestId: id },
        );
      const answer = await passThrough.answer(method, params as JsonObject, { signal, onProgress });
      if ("error" in answer) throw Object.assign(new Error(), answer.error);
      return answer.result;
    };
  }
}
