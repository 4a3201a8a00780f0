import type { JsonObject } from "../../util/json.js";
import { isStateless } from "../revisions.js";
import { HandshakeClient } from "./handshake-client.js";
import type { Offer } from "./offer.js";
import type { StatelessClient } from "./stateless/stateless-client.js";
import { type ClientRequest, GateTransport, type Send } from "./transport.js";

export interface ConnectionOptions extends Offer {
  onClose?: () => void;
}

/** The gated MCP server, as one client sees it. Each request is answered in the revision that it is written in. */
export class Connection {
  readonly transport: GateTransport;
  readonly offer: ConnectionOptions;
  readonly #handshake: HandshakeClient;
  #stateless: StatelessClient | undefined;

  constructor(options: ConnectionOptions, send: Send) {
    this.offer = options;
    this.transport = new GateTransport(
      {
        request: (request) => this.#answer(request),
        malformedCall: options.call,
        notification: (method) => this.#handshake.takeNotification(method),
      },
      send,
    );
    this.#handshake = new HandshakeClient(options, this.transport, send);
  }

  /** The name that the client gave itself, which is only a claim. */
  get clientName(): string | undefined {
    return this.#handshake.name ?? this.#stateless?.name;
  }

  /** Whether a message that belongs to no request can reach the client. Over HTTP, it needs a stream open for that. */
  setListening(isListening: boolean): void {
    this.#handshake.setListening(isListening);
  }

  /** Tells the client of a change, if it wants to know. */
  notify(method: string, params?: JsonObject): void {
    this.#handshake.notify(method, params);
    this.#stateless?.notify(method, params);
  }

  /** No more requests will come, so nothing need wait for one. */
  windDown(): void {
    this.#stateless?.windDown();
  }

  async close(): Promise<void> {
    this.transport.close();
    await this.#stateless?.close();
    this.offer.passThrough?.leave();
    this.offer.onClose?.();
  }

  #answer(request: ClientRequest): Promise<JsonObject | null> {
    if (!isStateless(request.method, request.params)) return this.#handshake.answer(request);
    return (
      this.#stateless?.answer(request) ??
      import("./stateless/stateless-client.js").then(({ StatelessClient }) =>
        (this.#stateless ??= new StatelessClient(this.offer)).answer(request),
      )
    );
  }
}
