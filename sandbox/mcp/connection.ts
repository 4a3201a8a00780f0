import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema, type ListToolsResult } from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../package.json" with { type: "json" };
import type { Gate } from "../gate/gate.js";
import type { CallRecord } from "../gate/record.js";
import type { CallRequest } from "../gate/request.js";
import type { ToolDefinition } from "../gate/tool.js";
import type { StandInHost } from "../host/stand-in.js";
import { type JsonObject, isJsonObject, own } from "../intent/json.js";
import { outcomeOf } from "../gate/outcome.js";
import { Door, type Send, type ToolCall } from "./door.js";

export interface ConnectionOptions {
  gate: Gate;
  tools: () => ToolDefinition[];
  conversation: CallRecord["conversation"];
  transport: string;
  /** Stamps for a client that does not. Absent: the client stamps. */
  standIn?: StandInHost;
  /** What the process knows about a call besides, as a replay does. */
  known?: () => Pick<CallRequest, "stampedBy" | "userSaid" | "askPerson" | "signal">;
}

/** The gated MCP server, as one client sees it. */
export class Connection {
  readonly door: Door;
  readonly #options: ConnectionOptions;
  readonly #server = new Server(
    { name: "gatehouse", version: manifest.version },
    { capabilities: { tools: { listChanged: true } } },
  );

  private constructor(options: ConnectionOptions, send: Send) {
    this.#options = options;
    this.door = new Door(async (call) => (await this.call(call)).wire.answer, send);
    this.#server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: options.tools() }) as ListToolsResult);
  }

  static async open(options: ConnectionOptions, send: Send): Promise<Connection> {
    const connection = new Connection(options, send);
    await connection.#server.connect(connection.door);
    return connection;
  }

  async call(call: ToolCall): Promise<CallRecord> {
    const { gate, standIn, conversation, transport, known } = this.#options;
    const request: CallRequest = { ...call, conversation, transport, ...known?.() };
    if (!standIn) return gate.call(request);

    const params = isJsonObject(call.params) ? call.params : {};
    const name = own(params, "name");
    const meta = own(params, "_meta") ?? {};
    if (call.malformed || typeof name !== "string" || !isJsonObject(meta))
      return gate.call({ ...request, stampedBy: "stand-in" });

    const stamped = standIn.stamp(name, own(params, "arguments") ?? {}, meta);
    const stampedParams: JsonObject = { ...params, _meta: stamped.meta };
    const record = await gate.call({
      ...request,
      params: stampedParams,
      stampedBy: "stand-in",
      userSaid: standIn.userSaid,
    });
    stamped.settle(outcomeOf(record));
    return record;
  }

  close(): Promise<void> {
    return this.#server.close();
  }
}
