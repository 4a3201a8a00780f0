// Where the browser comes back to from the provider's page.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";

const HEADERS = {
  "content-type": "text/plain; charset=utf-8",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
  "referrer-policy": "no-referrer",
  connection: "close",
};

export class Callback {
  readonly state = randomBytes(24).toString("base64url");
  readonly #server = createServer((request, response) => this.#take(request, response));
  #page: URL | undefined;
  #arrived: ((answer: URLSearchParams) => void) | undefined;
  #browser: ServerResponse | undefined;

  static async open(port = 0): Promise<Callback> {
    const callback = new Callback();
    await once(callback.#server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
      throw error.code === "EADDRINUSE"
        ? new Error(`Port ${port} is in use. Free it, or give another callbackPort.`)
        : error;
    });
    return callback;
  }

  get address(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/callback`;
  }

  /** Resolves with the first answer that has the state. Until then, `?start=STATE` leads a browser to `page`. */
  answerTo(page: URL): Promise<URLSearchParams> {
    this.#page = page;
    return new Promise((resolve) => (this.#arrived = resolve));
  }

  /** The browser that brought the answer has waited for these words. */
  close(outcome: string): void {
    this.#arrived = undefined;
    this.#server.close();
    const hangUp = (): void => this.#server.closeAllConnections();
    if (this.#browser?.destroyed === false) this.#browser.once("close", hangUp).writeHead(200, HEADERS).end(outcome);
    else hangUp();
  }

  /** The path is not looked at, since an editor's tunnel may change it. */
  #take(request: IncomingMessage, response: ServerResponse): void {
    const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ""));
    const arrived = request.method === "GET" ? this.#arrived : undefined;
    if (arrived && query.get("state") === this.state) {
      this.#arrived = undefined;
      this.#browser = response;
      arrived(query);
    } else if (arrived && query.get("start") === this.state)
      response.writeHead(302, { ...HEADERS, location: this.#page?.href }).end();
    else response.writeHead(400, HEADERS).end("This is not the sign-in that Gatehouse is waiting for.");
  }
}
