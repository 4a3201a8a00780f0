// JSON-RPC with one client. It is not the SDK's, whose schemas drop some arguments silently and leave some requests
// unanswered.
import type { Question } from "../../gate/caller.js";
import type { CallRequest } from "../../gate/request.js";
import { type Answer, nestsDeeperThan } from "../../record/answer.js";
import { parseNotingDigits } from "../../util/exact-numbers.js";
import { type JsonObject, isJsonObject } from "../../util/json.js";
import { GateStopping, untilAborted } from "../../util/signals.js";
import { messageOf } from "../../util/text.js";
import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  MAX_MESSAGE_DEPTH,
  type RequestId,
  answerIn,
  errorAnswer,
  errorResponse,
  isRequestId,
  notJsonResponse,
} from "../jsonrpc.js";

const MAX_BATCH = 100;

export type Send = (message: JsonObject) => void;

export interface ClientRequest {
  id: RequestId;
  method: string;
  /** Unchecked in a `tools/call`, where the gate keeps a record of what is wrong with them. */
  params: unknown;
  /** Fires when the client wants no answer any more, or with `GateStopping`, when it still does. */
  signal: AbortSignal;
  /** Where messages about this request go, such as its progress. */
  send: Send;
}

export interface Handlers {
  request(request: ClientRequest): Promise<JsonObject | null>;
  /** A `tools/call` that is no valid request gets a record too. */
  malformedCall(call: Pick<CallRequest, "params" | "id" | "malformed">): Promise<unknown>;
  notification(method: string): void;
}

export class GateTransport {
  readonly #handlers: Handlers;
  readonly #sendUnrelated: Send;
  readonly #open = new Map<unknown, { send: Send; cancellation: AbortController }>();
  readonly #asked = new Map<unknown, (answer: Answer) => void>();
  #lastId = 0;

  constructor(handlers: Handlers, send: Send) {
    this.#handlers = handlers;
    this.#sendUnrelated = send;
  }

  /** Takes one message off the wire. Resolves with the one response that it gets, if it is owed any. */
  async receive(text: string, send = this.#sendUnrelated): Promise<JsonObject | JsonObject[] | undefined> {
    let message: unknown;
    try {
      message = parseNotingDigits(text);
    } catch {
      return notJsonResponse();
    }
    return this.receiveParsed(message, send);
  }

  async receiveParsed(message: unknown, send: Send): Promise<JsonObject | JsonObject[] | undefined> {
    if (!Array.isArray(message)) return this.#respond(message, send);
    if (message.length === 0 || message.length > MAX_BATCH)
      return errorResponse(null, INVALID_REQUEST, `A batch holds 1 to ${MAX_BATCH} messages.`);
    const responses = (await Promise.all(message.map((item) => this.#respond(item, send)))).filter(
      (response) => response !== undefined,
    );
    return responses.length > 0 ? responses : undefined;
  }

  /** For a request that belongs to no session. Another process of the same client may be using its id. */
  receiveAlone(request: JsonObject, send: Send): Promise<JsonObject | undefined> {
    return this.#respond(request, send, send);
  }

  /** Sends the client a request. Once `signal` fires, the client is told that it is withdrawn. */
  async ask(question: Question, send: Send, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const id = ++this.#lastId;
    const answer = new Promise<Answer>((resolve) => this.#asked.set(id, resolve));
    send({ jsonrpc: "2.0", id, ...question });
    try {
      return await untilAborted(answer, signal);
    } finally {
      if (this.#asked.delete(id))
        send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
    }
  }

  /** Gives up the requests that came with this `send`, since their answers can no longer be delivered. */
  abandon(send: Send): void {
    for (const request of this.#open.values()) if (request.send === send) request.cancellation.abort();
  }

  /** Ends each open request with an answer. A call that has reached its tool gets an unknown outcome. */
  stop(): void {
    for (const { cancellation } of this.#open.values()) cancellation.abort(new GateStopping());
  }

  close(): void {
    for (const { cancellation } of this.#open.values()) cancellation.abort();
    for (const id of this.#asked.keys()) this.#takeAnswer(id, errorAnswer(INTERNAL_ERROR, "The client has gone."));
  }

  async #respond(message: unknown, send: Send, ownKey?: unknown): Promise<JsonObject | undefined> {
    if (!isJsonObject(message)) return errorResponse(null, INVALID_REQUEST, "A message is a JSON object.");
    const { method, params } = message;
    const id = isRequestId(message["id"]) ? message["id"] : null;
    if (method === undefined && ("result" in message || "error" in message))
      return this.#takeAnswer(id, nestsDeeperThan(MAX_MESSAGE_DEPTH, message) ? undefined : answerIn(message));

    const isCall = method === "tools/call";
    const isNotification = typeof method === "string" && !("id" in message);
    if (isNotification && !isCall) return this.#takeNotification(method, params);

    const key = ownKey ?? id;
    const problem = this.#open.has(key) ? "Another request with this id is still open." : envelopeProblem(message, id);
    if (problem !== undefined || id === null || typeof method !== "string") {
      if (isCall) await this.#handlers.malformedCall({ params, id: id ?? undefined, malformed: problem });
      return isNotification ? undefined : errorResponse(id, INVALID_REQUEST, problem ?? "");
    }

    const cancellation = new AbortController();
    const { signal } = cancellation;
    const isUnwanted = (): boolean => signal.aborted && !(signal.reason instanceof GateStopping);
    this.#open.set(key, { send, cancellation });
    try {
      const answering = this.#handlers.request({ id, method, params, signal, send });
      // A call is waited for even so, since the gate has yet to write down how it ended.
      const answer = await (isCall ? answering : untilAborted(answering, signal));
      return isUnwanted() ? undefined : { jsonrpc: "2.0", id, ...answer };
    } catch (error) {
      const cause = error instanceof GateStopping ? "" : "Gatehouse failed on this request: ";
      return isUnwanted() ? undefined : errorResponse(id, INTERNAL_ERROR, cause + messageOf(error));
    } finally {
      this.#open.delete(key);
    }
  }

  #takeAnswer(id: unknown, answer: Answer | undefined): undefined {
    this.#asked.get(id)?.(answer ?? errorAnswer(INTERNAL_ERROR, "The client's answer is malformed."));
    this.#asked.delete(id);
  }

  #takeNotification(method: string, params: unknown): undefined {
    if (method !== "notifications/cancelled") this.#handlers.notification(method);
    else if (isJsonObject(params)) this.#open.get(params["requestId"])?.cancellation.abort();
  }
}

function envelopeProblem({ jsonrpc, method, params }: JsonObject, id: RequestId | null): string | undefined {
  if (id === null) return "A request needs an id that is a string or a whole number.";
  if (jsonrpc !== "2.0") return 'A request needs "jsonrpc": "2.0".';
  if (typeof method !== "string") return "A request needs a method.";
  const isCall = method === "tools/call";
  // A call's arguments have a limit of their own, which the gate applies.
  if (nestsDeeperThan(MAX_MESSAGE_DEPTH + 1, isCall && isJsonObject(params) ? { ...params, arguments: 0 } : params))
    return `The request is nested deeper than the limit of ${MAX_MESSAGE_DEPTH}.`;
  const given = params ?? {};
  return isCall || (isJsonObject(given) && isJsonObject(given["_meta"] ?? {}))
    ? undefined
    : "The request's params, or their _meta, are malformed.";
}
