// One client of a gated server. Its calls go through the gate, and its host is shown all that it is.
import type { CallRequest } from "../gate/request.js";
import { METHOD_NOT_FOUND } from "../mcp/jsonrpc.js";
import { elicitApproval } from "../mcp/server/elicit.js";
import type { Answer } from "../record/answer.js";
import type { CallRecord } from "../record/record.js";
import { ClientHost } from "../runtime/client-host.js";
import { type Tools, showDefinitions, underRealName } from "../runtime/tools.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { clip, messageOf } from "../util/text.js";
import { clientOf } from "./sdk-client.js";
import type { SdkServer, SdkTransport } from "./sdk-shapes.js";
import { ServerTools } from "./server-tools.js";
import type { SharedGate } from "./shared-gate.js";
import { Tap, type TappedRequest } from "./tap.js";

export class GatedConnection {
  /** What the server is connected to, in place of the user's transport. */
  readonly transport: Tap;
  readonly #shared: SharedGate;
  readonly #server: SdkServer;
  readonly #host: ClientHost;
  readonly #tools: ServerTools;
  readonly #isStdio: boolean;
  #shown: Tools | undefined;

  constructor(shared: SharedGate, server: SdkServer, wire: SdkTransport) {
    this.#shared = shared;
    this.#server = server;
    this.#isStdio = wire.constructor.name.startsWith("Stdio");
    this.#host = new ClientHost(shared.conversations);
    this.transport = new Tap(wire, {
      answer: (request) => this.#answer(request),
      malformedCall: (params, malformed) => this.#throughGate({ params, malformed }),
      toolsChanged: () => this.#tools.changed(),
    });
    this.#tools = new ServerTools(shared, this.transport);
  }

  userSaid(text: string): void {
    this.#host.userSaid(text);
  }

  async #answer(request: TappedRequest): Promise<JsonObject | null> {
    const { method } = request;
    if (method === "tools/call") return (await this.#call(request)).wire.answer;
    if (method === "tools/list") {
      await this.#tools.list(request);
      this.#showTools();
      return { result: { tools: this.#tools.published } };
    }
    // A task's result would reach the model apart from its call, so tasks are not offered.
    if (method.startsWith("tasks/")) return { error: { code: METHOD_NOT_FOUND, message: "Method not found" } };
    const answer = await this.transport.ask(request);
    if (method === "initialize") this.#takeGreeting(answer);
    else if (method !== "ping") this.#takeIn(request, answer);
    return answer;
  }

  async #call(request: TappedRequest): Promise<CallRecord> {
    const { id, signal, extra } = request;
    const sent = asJson(request.params);
    await this.#tools.readyFor(isJsonObject(sent.params) && sent.params["name"], request);
    this.#showTools();
    const isHttp = extra?.requestInfo !== undefined;
    if (isHttp && this.transport.sessionId === undefined) {
      this.#shared.warn(
        "This HTTP transport has no sessions, so the gate cannot know what a model has read before a call. Give it a sessionIdGenerator.",
      );
      this.#host.missedSome();
    }
    return this.#throughGate({
      ...underRealName(this.#tools.all, sent),
      id,
      signal,
      transport: isHttp ? "http" : this.#isStdio ? "stdio" : "in-process",
      tool: (name) => this.#tools.toolFor(name, request),
      askPerson: elicitApproval(clientOf(this.#server, id)),
    });
  }

  async #throughGate(request: CallRequest): Promise<CallRecord> {
    const { name, gate, config } = this.#shared;
    await this.#shared.beforeCall();
    const client = this.#server.getClientVersion()?.name;
    const label = client ? `${name}, called by ${clip(client, 60)}` : name;
    return this.#host.call(gate, request, { kind: "live", label, config: config.file, server: name });
  }

  #showTools(): void {
    if (this.#shown !== this.#tools.all) showDefinitions(this.#host, (this.#shown = this.#tools.all));
  }

  #takeGreeting(answer: Answer): void {
    if (!("result" in answer)) return;
    const { instructions = null, capabilities } = answer.result;
    this.#host.saw("description", this.#shared.name, instructions);
    if (isJsonObject(capabilities)) delete capabilities["tasks"];
  }

  #takeIn({ method, params }: TappedRequest, answer: Answer): void {
    const given = isJsonObject(params) ? params : {};
    const { uri, name, type } = isJsonObject(given["ref"]) ? given["ref"] : given;
    const kind = method.startsWith("prompts/") || type === "ref/prompt" ? "prompt" : "resource";
    const source = [uri, name].find((value) => typeof value === "string") ?? method;
    this.#host.saw(kind, clip(source, 200), "result" in answer ? answer.result : answer.error);
  }
}

/** A copy, as a wire would have carried it. An in-memory client hands over its own objects, and could change them later. */
function asJson(params: unknown): { params: Json; malformed?: string } {
  try {
    const text = JSON.stringify(params ?? null, (_, value: unknown) => {
      if (typeof value === "number" && !Number.isFinite(value)) throw new Error("A number is out of range.");
      return value;
    });
    return { params: JSON.parse(text) as Json };
  } catch (error) {
    const name = isJsonObject(params) && typeof params["name"] === "string" ? params["name"] : null;
    return { params: { name }, malformed: `The request is not plain JSON. ${clip(messageOf(error), 100)}` };
  }
}
