// The transport between a client and the SDK's server. It sees each message before the SDK's schemas do, because
// those drop some arguments silently and leave some requests unanswered. No `tools/call` gets past it.
import type { Transport, TransportSendOptions } from "@modelcontextprotocol/sdk/shared/transport.js";
import { type JSONRPCMessage, isJSONRPCRequest } from "@modelcontextprotocol/sdk/types.js";
import type { CallRequest } from "../../gate/request.js";
import { nestsDeeperThan } from "../../record/answer.js";
import { parseNotingDigits } from "../../util/exact-numbers.js";
import { type JsonObject, isJsonObject } from "../../util/json.js";
import { GateStopping } from "../../util/signals.js";
import { messageOf } from "../../util/text.js";
import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  PARSE_ERROR,
  type RequestId,
  errorResponse,
  isRequestId,
  MAX_MESSAGE_DEPTH,
} from "../jsonrpc.js";

const MAX_BATCH = 100;

export type Send = (message: JsonObject) => void;
export type ToolCall = Pick<CallRequest, "params" | "id" | "malformed" | "signal" | "onProgress">;

interface OpenRequest {
  /** Where messages about this request go, such as its progress. */
  sendRelated: Send;
  /** With no reason, the client wants no answer any more. */
  cancel(reason?: GateStopping): void;
  answer?: Send;
}

export class GateTransport implements Transport {
  onmessage: Transport["onmessage"];
  onclose: Transport["onclose"];
  onerror: Transport["onerror"];
  readonly #callTool: (call: ToolCall) => Promise<JsonObject | null>;
  readonly #sendUnrelated: Send;
  readonly #open = new Map<RequestId, OpenRequest>();

  /** `callTool` gives the `result` or `error` member of the response. */
  constructor(callTool: (call: ToolCall) => Promise<JsonObject | null>, send: Send) {
    this.#callTool = callTool;
    this.#sendUnrelated = send;
  }

  /** Takes one message off the wire. Resolves with the one response that it gets, if it is owed any. */
  async receive(text: string, sendRelated = this.#sendUnrelated): Promise<JsonObject | JsonObject[] | undefined> {
    let message: unknown;
    try {
      message = parseNotingDigits(text);
    } catch {
      return errorResponse(null, PARSE_ERROR, "The message is not JSON.");
    }
    if (!Array.isArray(message)) return this.#respond(message, sendRelated);
    if (message.length === 0 || message.length > MAX_BATCH)
      return errorResponse(null, INVALID_REQUEST, `A batch holds 1 to ${MAX_BATCH} messages.`);
    const responses = (await Promise.all(message.map((item) => this.#respond(item, sendRelated)))).filter(
      (response) => response !== undefined,
    );
    return responses.length > 0 ? responses : undefined;
  }

  /** Gives up the requests that came with this `sendRelated`, since their answers can no longer be delivered. */
  abandon(sendRelated: Send): void {
    for (const request of this.#open.values()) if (request.sendRelated === sendRelated) request.cancel();
  }

  /** Ends each open request with an answer. A call that has reached its tool gets an unknown outcome. */
  stop(): void {
    for (const request of this.#open.values()) request.cancel(new GateStopping());
  }

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const json = message as JsonObject;
    if (!("method" in message))
      return message.id === undefined ? undefined : this.#open.get(message.id)?.answer?.(json);
    const related = options?.relatedRequestId === undefined ? undefined : this.#open.get(options.relatedRequestId);
    return (related?.sendRelated ?? this.#sendUnrelated)(json);
  }

  async close(): Promise<void> {
    for (const request of this.#open.values()) request.cancel();
    this.onclose?.();
  }

  async #respond(message: unknown, sendRelated: Send): Promise<JsonObject | undefined> {
    if (!isJsonObject(message)) return errorResponse(null, INVALID_REQUEST, "A message is a JSON object.");
    const { method, params } = message;
    const id = isRequestId(message["id"]) ? message["id"] : null;
    if (method === undefined && ("result" in message || "error" in message)) return this.#toServer(message);

    const isNotification = typeof method === "string" && !("id" in message);
    if (isNotification && method !== "tools/call") return this.#notify(message);

    const problem = this.#envelopeProblem(message, id);
    if (problem !== undefined || id === null) {
      if (method === "tools/call") await this.#callTool({ params, id: id ?? undefined, malformed: problem });
      return isNotification ? undefined : errorResponse(id, INVALID_REQUEST, problem ?? "");
    }
    const open: OpenRequest = { sendRelated, cancel() {} };
    this.#open.set(id, open);
    try {
      return await (method === "tools/call"
        ? this.#throughGate(id, params, open)
        : this.#throughServer(id, message, open));
    } catch (error) {
      return errorResponse(id, INTERNAL_ERROR, `Gatehouse failed on this request: ${messageOf(error)}`);
    } finally {
      this.#open.delete(id);
    }
  }

  #envelopeProblem(message: JsonObject, id: RequestId | null): string | undefined {
    if (id === null) return "A request needs an id that is a string or a whole number.";
    if (message["jsonrpc"] !== "2.0") return 'A request needs "jsonrpc": "2.0".';
    const { method, params } = message;
    if (typeof method !== "string") return "A request needs a method.";
    // A call's arguments have a limit of their own, which the gate applies.
    const passedOn = method === "tools/call" && isJsonObject(params) ? params["_meta"] : params;
    if (nestsDeeperThan(MAX_MESSAGE_DEPTH, passedOn))
      return `The request is nested deeper than the limit of ${MAX_MESSAGE_DEPTH}.`;
    return this.#open.has(id) ? "Another request with this id is still open." : undefined;
  }

  async #throughGate(id: RequestId, params: unknown, open: OpenRequest): Promise<JsonObject | undefined> {
    const cancellation = new AbortController();
    open.cancel = (reason) => cancellation.abort(reason);
    const { signal } = cancellation;
    const onProgress = (progress: JsonObject): void =>
      open.sendRelated({ jsonrpc: "2.0", method: "notifications/progress", params: progress });
    const answer = await this.#callTool({ params, id, signal, onProgress });
    return signal.aborted && !(signal.reason instanceof GateStopping) ? undefined : { jsonrpc: "2.0", id, ...answer };
  }

  #throughServer(id: RequestId, message: JsonObject, open: OpenRequest): Promise<JsonObject | undefined> | JsonObject {
    const request = { jsonrpc: "2.0", id, method: message["method"], params: message["params"] ?? undefined };
    if (!isJSONRPCRequest(request))
      return errorResponse(id, INVALID_REQUEST, "The request's params, or their _meta, are malformed.");
    return new Promise((resolve) => {
      open.answer = resolve;
      open.cancel = (reason) => resolve(reason && errorResponse(id, INTERNAL_ERROR, reason.message));
      this.onmessage?.(request);
    });
  }

  #notify(message: JsonObject): undefined {
    const { method, params } = message;
    const cancelled = method === "notifications/cancelled" && isJsonObject(params) ? params["requestId"] : undefined;
    if (isRequestId(cancelled)) this.#open.get(cancelled)?.cancel();
    this.#toServer(message);
  }

  #toServer(message: JsonObject): undefined {
    try {
      this.onmessage?.(message as JSONRPCMessage);
    } catch (error) {
      this.onerror?.(new Error(messageOf(error)));
    }
  }
}
