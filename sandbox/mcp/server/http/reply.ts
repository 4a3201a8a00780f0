import type { IncomingHttpHeaders, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { stringifyExactly } from "../../../util/exact-numbers.js";

/** Keeps clients from taking a quiet stream, or a slow call, for a dead one. */
const KEEP_ALIVE_MS = 15_000;

export function takesEvents({ accept = "*/*" }: IncomingHttpHeaders): boolean {
  return /text\/event-stream|\*\/\*/.test(accept);
}

/** The answer to one HTTP request: plain JSON, or a stream of events once there is more to say than one message. */
export class Reply {
  readonly #response: ServerResponse;
  readonly #headers: OutgoingHttpHeaders;

  constructor(response: ServerResponse, headers: OutgoingHttpHeaders = {}) {
    this.#response = response;
    this.#headers = headers;
  }

  startStream(): void {
    const response = this.#response;
    if (response.headersSent || response.destroyed) return;
    response.writeHead(200, { ...this.#headers, "content-type": "text/event-stream", "cache-control": "no-cache" });
    response.flushHeaders();
    const timer = setInterval(() => this.#write(":\n\n"), KEEP_ALIVE_MS).unref();
    response.on("close", () => clearInterval(timer));
  }

  sendEvent(message: object): void {
    this.startStream();
    this.#write(`event: message\ndata: ${stringifyExactly(message)}\n\n`);
  }

  /** With no message, as for a notification, it says only that the request was taken. */
  end(message?: object, status = message ? 200 : 202): void {
    const response = this.#response;
    if (response.writableEnded) return;
    if (response.headersSent) for (const one of [message ?? []].flat()) this.sendEvent(one);
    else {
      response.writeHead(status, { ...this.#headers, ...(message && { "content-type": "application/json" }) });
      if (message) response.write(stringifyExactly(message));
    }
    response.end();
  }

  #write(text: string): void {
    if (!this.#response.writableEnded) this.#response.write(text);
  }
}
