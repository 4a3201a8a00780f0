// Stands between the user's transport and the user's server. It sees each request before the SDK's schemas do, which
// drop some arguments silently, and no request or answer gets past it unless `answer` sends it on.
import { randomUUID } from "node:crypto";
import { NotDispatchedError } from "../guard/execute.js";
import { INTERNAL_ERROR, INVALID_REQUEST, type RequestId, errorResponse, isRequestId } from "../mcp/jsonrpc.js";
import type { Answer } from "../record/answer.js";
import { type JsonObject, isJsonObject } from "../util/json.js";
import { untilAborted } from "../util/signals.js";
import { messageOf } from "../util/text.js";
import type { Message, MessageExtra, SdkTransport } from "./sdk-shapes.js";

export interface TappedRequest {
  id: RequestId;
  method: string;
  params: unknown;
  extra: MessageExtra | undefined;
  /** Fires when the client cancels or goes away. */
  signal: AbortSignal;
}

interface TapOptions {
  /** Gives the `result` or `error` member of the response. */
  answer(request: TappedRequest): Promise<JsonObject | null>;
  /** A `tools/call` that is no proper request, and has only to be recorded. */
  malformedCall(params: unknown, problem: string): Promise<unknown>;
  toolsChanged(): void;
}

export class Tap implements SdkTransport {
  onmessage: SdkTransport["onmessage"];
  onclose: SdkTransport["onclose"];
  onerror: SdkTransport["onerror"];
  readonly #wire: SdkTransport;
  readonly #options: TapOptions;
  /** The client's requests that have no answer yet. */
  readonly #open = new Map<unknown, AbortController>();
  /** The requests that the server has been given. */
  readonly #asked = new Map<unknown, (response: Message) => void>();

  constructor(wire: SdkTransport, options: TapOptions) {
    this.#wire = wire;
    this.#options = options;
  }

  get sessionId(): string | undefined {
    return this.#wire.sessionId;
  }

  /** Listeners that the user has put on the transport stay, as they do with the SDK alone. */
  start(): Promise<void> {
    const { onmessage, onclose, onerror } = this.#wire;
    Object.assign(this.#wire, {
      onmessage: (message, extra) => {
        onmessage?.(message, extra);
        this.#receive(message, extra).catch((error: unknown) => this.onerror?.(new Error(messageOf(error))));
      },
      onclose: () => {
        for (const request of this.#open.values()) request.abort();
        onclose?.();
        this.onclose?.();
      },
      onerror: (error) => {
        onerror?.(error);
        this.onerror?.(error);
      },
    } satisfies Partial<SdkTransport>);
    return this.#wire.start();
  }

  async send(message: Message, options?: unknown): Promise<void> {
    if (message["method"] === undefined) return this.#asked.get(message["id"])?.(message);
    if (message["method"] === "notifications/tools/list_changed") this.#options.toolsChanged();
    return this.#wire.send(message, options);
  }

  close(): Promise<void> {
    return this.#wire.close();
  }

  /** Gives the server a request, once. Under the client's own id, its progress and cancellation need no translation. */
  async ask({ id = randomUUID(), method, params, extra, signal }: Partial<TappedRequest>): Promise<Answer> {
    if (signal?.aborted) throw new NotDispatchedError("The client cancelled the request.");
    const response = new Promise<Message>((resolve) => this.#asked.set(id, resolve));
    try {
      this.onmessage?.({ jsonrpc: "2.0", id, method, ...(params !== undefined && { params }) }, extra);
      const { result, error } = await untilAborted(response, signal);
      // As the client will get it: a handler's own objects hold undefined, dates and the like.
      return JSON.parse(JSON.stringify(error ? { error } : { result: result ?? {} })) as Answer;
    } finally {
      this.#asked.delete(id);
    }
  }

  async #receive(message: Message, extra: MessageExtra | undefined): Promise<void> {
    const { id, method, params } = message;
    if (method === "notifications/cancelled" && isJsonObject(params)) this.#open.get(params["requestId"])?.abort();
    if (typeof method !== "string" || (id === undefined && method !== "tools/call"))
      return this.onmessage?.(message, extra);
    if (!isRequestId(id) || this.#open.has(id)) return this.#refuse(message);

    const cancellation = new AbortController();
    const { signal } = cancellation;
    this.#open.set(id, cancellation);
    const response = await this.#options.answer({ id, method, params, extra, signal }).then(
      (answer) => ({ jsonrpc: "2.0", id, ...answer }),
      (error: unknown) => errorResponse(id, INTERNAL_ERROR, `Gatehouse failed on this request: ${messageOf(error)}`),
    );
    this.#open.delete(id);
    if (!signal.aborted) await this.#wire.send(response);
  }

  async #refuse({ id, method, params }: Message): Promise<void> {
    const problem = isRequestId(id)
      ? "Another request with this id is still open."
      : "A request needs an id that is a string or a whole number.";
    if (method === "tools/call") await this.#options.malformedCall(params, problem);
    if (isRequestId(id)) await this.#wire.send(errorResponse(id, INVALID_REQUEST, problem));
  }
}
