import { existsSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { Connection } from "../mcp/server/connection.js";
import { newToken } from "../mcp/server/http/admission.js";
import { type HttpListener, serveHttp } from "../mcp/server/http/server.js";
import type { Send } from "../mcp/server/transport.js";

// The workspace's HTTP endpoint. Its port and token are kept, so that an entry which was copied goes on working.

const keptSchema = z.object({ version: z.literal(1), port: z.int().min(1).max(65_535), token: z.string().min(1) });

export class Endpoint {
  readonly #file: string;
  readonly #open: (send: Send) => Connection;
  #listening: Promise<HttpListener & { token: string }> | undefined;

  constructor(storage: string, open: (send: Send) => Connection) {
    this.#file = join(storage, "endpoint.json");
    this.#open = open;
  }

  /** No port is opened until a client has been given one. */
  get wasGivenOut(): boolean {
    return existsSync(this.#file);
  }

  async listen(): Promise<{ url: string; token: string }> {
    this.#listening ??= this.#start().catch((error: unknown) => {
      this.#listening = undefined;
      throw error;
    });
    const { url, token } = await this.#listening;
    return { url, token };
  }

  async close(): Promise<void> {
    await this.#listening?.then(
      (listener) => listener.close(),
      () => {},
    );
  }

  async #start(): Promise<HttpListener & { token: string }> {
    const kept = await readFile(this.#file, "utf8")
      .then((text) => keptSchema.parse(JSON.parse(text)))
      .catch(() => undefined);
    const ownToken = kept?.token ?? newToken();
    const token = process.env["GATEHOUSE_TOKEN"]?.trim() || ownToken;
    const listener = await serveHttp(this.#open, kept?.port ?? 0, token).catch(() => {
      console.error(
        `Port ${kept?.port} is taken, so this window has another. Copy the client configuration again to reach it.`,
      );
      return serveHttp(this.#open, 0, token);
    });
    writeFileSync(this.#file, JSON.stringify({ version: 1, port: listener.port, token: ownToken }), { mode: 0o600 });
    return { ...listener, token };
  }
}
