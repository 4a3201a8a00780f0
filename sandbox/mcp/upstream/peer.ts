// JSON-RPC with one run of a server. The SDK's client would rewrite progress tokens and error messages on the way.
import { randomUUID } from "node:crypto";
import { NotDispatchedError } from "../../guard/execute.js";
import { nestsDeeperThan, type Answer } from "../../record/answer.js";
import { type Json, type JsonObject, isJsonObject } from "../../util/json.js";
import { METHOD_NOT_FOUND, MAX_MESSAGE_DEPTH, isRequestId } from "../jsonrpc.js";
import type { Link, LinkEvents } from "./link.js";

const PING_TIMEOUT_MS = 5000;

export interface RequestOptions {
  /** How long it may go with no answer and no progress. */
  timeoutMs: number;
  signal?: AbortSignal;
  onProgress?: (params: JsonObject) => void;
}

export interface PeerEvents {
  notification(method: string, params: JsonObject): void;
  lost(cause: string): void;
  log(line: string): void;
}

export class TimeoutError extends Error {}

interface Open {
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

export class Peer {
  readonly link: Link;
  readonly #events: PeerEvents;
  readonly #open = new Map<unknown, Open>();
  readonly #progress = new Map<unknown, (params: JsonObject) => void>();
  #lastId = 0;
  #isProbing = false;
  #lostBecause: string | undefined;
  #closed: Promise<void> | undefined;

  constructor(openLink: (events: LinkEvents) => Link, events: PeerEvents) {
    this.#events = events;
    this.link = openLink({
      message: (message) => this.#receive(message),
      lost: (cause) => void this.end(cause),
      doubt: () => void this.#probe(),
      log: (line) => events.log(line),
    });
  }

  /** Sends it once. Rejects if no answer will come. */
  async request(
    method: string,
    params: JsonObject,
    { timeoutMs, signal, onProgress }: RequestOptions,
  ): Promise<Answer> {
    if (this.#lostBecause !== undefined) throw new NotDispatchedError(`The server ${this.#lostBecause}.`);
    if (signal?.aborted) throw new NotDispatchedError("The client cancelled the request.");

    const id = ++this.#lastId;
    const answer = new Promise<Answer>((resolve, reject) => this.#open.set(id, { resolve, reject }));
    const fail = (error: unknown): void => this.#open.get(id)?.reject(error);
    const giveUp = (error: Error): void => {
      this.notify("notifications/cancelled", { requestId: id, reason: error.message });
      fail(error);
    };
    const timer = setTimeout(
      () => giveUp(new TimeoutError(`The server gave no answer in ${timeoutMs / 1000} s.`)),
      timeoutMs,
    );
    const cancel = (): void => giveUp(new Error("The client cancelled the request."));
    signal?.addEventListener("abort", cancel);

    // The client's own token goes on, unless another client is using the same one.
    const meta = isJsonObject(params["_meta"]) ? params["_meta"] : {};
    const asked = meta["progressToken"];
    const token = this.#progress.has(asked) ? randomUUID() : asked;
    if (asked !== undefined) {
      this.#progress.set(token, (progress) => {
        timer.refresh();
        // Not a copy, which would lose the notes on its large integers.
        onProgress?.(Object.assign(progress, { progressToken: asked }));
      });
    }
    const sent = token === asked ? params : { ...params, _meta: { ...meta, progressToken: token ?? null } };

    try {
      this.link.send({ jsonrpc: "2.0", id, method, params: sent }).catch(fail);
      return await answer;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      this.#open.delete(id);
      this.#progress.delete(token);
    }
  }

  notify(method: string, params: JsonObject): void {
    this.#sendAndForget({ method, params });
  }

  /** Gives up on all that is open, and resolves once the server is gone. */
  end(cause: string): Promise<void> {
    if (this.#closed) return this.#closed;
    this.#lostBecause = cause;
    this.#closed = this.link.close();
    for (const open of this.#open.values()) open.reject(new Error(`The server ${cause}.`));
    this.#events.lost(cause);
    return this.#closed;
  }

  #receive({ id, method, params, result, error }: JsonObject): void {
    const given = isJsonObject(params) ? params : {};
    if (typeof method !== "string") return this.#settle(id, result, error);
    if (isRequestId(id)) {
      // Several clients share a server, so it is offered none of their roots, models or forms.
      const refusal = { error: { code: METHOD_NOT_FOUND, message: "Gatehouse passes no request on to its clients." } };
      return this.#sendAndForget({ id, ...(method === "ping" ? { result: {} } : refusal) });
    }
    if (nestsDeeperThan(MAX_MESSAGE_DEPTH, given))
      return this.#events.log(`warning: left out a message nested deeper than the limit of ${MAX_MESSAGE_DEPTH}.`);
    if (method === "notifications/progress") return this.#progress.get(given["progressToken"])?.(given);
    return this.#events.notification(method, given);
  }

  #settle(id: unknown, result: Json | undefined, error: Json | undefined): void {
    const open = this.#open.get(id);
    const { code, message } = isJsonObject(error) ? error : ({} as JsonObject);
    if (isJsonObject(result)) open?.resolve({ result });
    else if (typeof code === "number" && typeof message === "string")
      open?.resolve({ error: error as JsonObject & { code: number; message: string } });
    else open?.reject(new Error("The server's answer is neither a result nor an error."));
  }

  #sendAndForget(message: JsonObject): void {
    if (this.#lostBecause === undefined) this.link.send({ jsonrpc: "2.0", ...message }).catch(() => {});
  }

  /** If the server is gone, the link reports that when the ping fails. */
  async #probe(): Promise<void> {
    if (this.#isProbing || this.#open.size === 0) return;
    this.#isProbing = true;
    await new Promise(setImmediate);
    await this.request("ping", {}, { timeoutMs: PING_TIMEOUT_MS }).catch(() => {});
    this.#isProbing = false;
  }
}
