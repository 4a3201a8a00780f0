import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema, type ListToolsResult } from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../../package.json" with { type: "json" };
import type { Gate } from "../../gate/gate.js";
import type { CallRequest } from "../../gate/request.js";
import type { ToolDefinition } from "../../gate/tool.js";
import type { Awaitable } from "../../guard/authority.js";
import type { StandInHost } from "../../host/stand-in.js";
import { outcomeOf } from "../../record/outcome.js";
import type { CallRecord } from "../../record/record.js";
import { type JsonObject, isJsonObject, own } from "../../util/json.js";
import { clip } from "../../util/text.js";
import { PassThrough } from "../upstream/pass-through.js";
import { elicitApproval } from "./elicit.js";
import { GateTransport, type Send, type ToolCall } from "./transport.js";

export interface ConnectionOptions {
  gate: Gate;
  tools: () => Awaitable<ToolDefinition[]>;
  conversation: CallRecord["conversation"];
  transport: string;
  /** Stamps for a client that does not. Absent: the client stamps. */
  standIn?: StandInHost;
  /** The resources and prompts of the servers behind the gate. */
  passThrough?: PassThrough;
  /** Whether an escalated call may be put to the person at the client. */
  elicits?: boolean;
  /** Runs before a call to this tool is stamped or judged. */
  prepare?: (tool: string) => Promise<unknown> | undefined;
  /** What the process knows about a call besides, as a replay does. Not for use with `standIn`. */
  known?: () => Pick<CallRequest, "stampedBy" | "userSaid" | "askPerson" | "signal">;
  onInitialized?: () => void;
  onClose?: () => void;
}

/** The gated MCP server, as one client sees it. */
export class Connection {
  readonly transport: GateTransport;
  readonly #options: ConnectionOptions;
  readonly #server: Server;
  #conversation: CallRecord["conversation"] | undefined;
  /** The host takes a result in once the client has been sent it, and always before it stamps another call. */
  readonly #unshown: (() => void)[] = [];
  readonly #showResults = (): void => this.#unshown.splice(0).forEach((show) => show());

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

  /** With the name that the client gave itself, which is only a claim. */
  get label(): string {
    const { label, kind } = this.#options.conversation;
    const client = kind === "live" && this.#server.getClientVersion()?.name;
    return client ? `${clip(client, 60)} (${label})` : label;
  }

  async call(call: ToolCall): Promise<CallRecord> {
    const { gate, standIn, transport, known, prepare, elicits } = this.#options;
    const params = isJsonObject(call.params) ? call.params : {};
    const name = own(params, "name");
    const meta = own(params, "_meta") ?? {};
    const preparing = typeof name === "string" ? prepare?.(name) : undefined;
    if (preparing) await preparing;

    const conversation = (this.#conversation ??= { ...this.#options.conversation, label: this.label });
    const askPerson = elicits ? elicitApproval(this.#server) : undefined;
    const { id, malformed, signal, onProgress } = call;
    const request: CallRequest = {
      params: call.params,
      id,
      malformed,
      signal,
      onProgress,
      conversation,
      transport,
      askPerson,
    };
    if (!standIn) return gate.call({ ...request, ...known?.() });
    request.stampedBy = "stand-in";
    if (malformed || typeof name !== "string" || !isJsonObject(meta)) return gate.call(request);

    this.#showResults();
    const args = own(params, "arguments") ?? {};
    const stamped = standIn.stamp(name, args, meta);
    request.params = { name, arguments: args, _meta: stamped.meta };
    request.userSaid = standIn.userSaid;
    const record = await gate.call(request);
    this.#unshown.push(() => stamped.settle(outcomeOf(record)));
    process.nextTick(this.#showResults);
    return record;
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
