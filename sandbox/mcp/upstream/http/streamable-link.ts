// A server behind a URL, over Streamable HTTP. The SDK's transport would round large integers, and does not tell
// which request a question or a broken stream belongs to.
import { setTimeout as sleep } from "node:timers/promises";
import { NotDispatchedError } from "../../../guard/execute.js";
import type { JsonObject } from "../../../util/json.js";
import { messageOf } from "../../../util/text.js";
import { answerIn } from "../../jsonrpc.js";
import type { HttpLaunch } from "../launch.js";
import { type Link, type LinkEvents, type Sending, messagesIn } from "../link.js";
import { TooMuch, isEventStream, readEvents, textOf } from "./body.js";
import { Unreachable, requestFrom, statusFailure } from "./request.js";

const GOODBYE_MS = 500;
const RELISTEN_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;
const MAX_FRUITLESS_RESUMES = 2;
const ABOUT_THE_SESSION = /\bsession(?:[ -]?id)?\b|not (?:been )?initiali|^not found\W*$/i;

/** How far a stream has been read, for taking it up again. */
interface Place {
  lastId?: string;
  pauseMs?: number;
}

export class StreamableLink implements Link {
  readonly #url: URL;
  readonly #headers: Record<string, string>;
  readonly #fetch: typeof fetch;
  readonly #events: LinkEvents;
  readonly #closing = new AbortController();
  #session: string | undefined;
  #revision: string | undefined;

  constructor({ url, headers }: HttpLaunch, send: typeof fetch, events: LinkEvents) {
    this.#url = new URL(url);
    this.#headers = headers;
    this.#fetch = send;
    this.#events = events;
  }

  async send(message: JsonObject, { headers, over }: Sending = {}): Promise<void> {
    const signal = over?.() ?? this.#closing.signal;
    try {
      const accepting = { accept: "application/json, text/event-stream", "content-type": "application/json" };
      const response = await this.#request("POST", { ...accepting, ...headers }, signal, JSON.stringify(message));
      if (message["method"] === "initialize") this.#session = response.headers.get("mcp-session-id") ?? undefined;
      const id = "method" in message ? message["id"] : undefined;
      if (!response.ok) await this.#takeFailure(response, id);
      else if (id === undefined) await response.body?.cancel();
      else if (!(await this.#readAnswer(response, id, signal))) {
        // Some servers say that a session has ended with 200, and a text that is no answer.
        if (message["method"] === "ping") this.#events.retired("has ended its session");
        throw new Error("The server's response ended without an answer.");
      }
    } catch (error) {
      if (error instanceof Unreachable) this.#events.retired("could not be reached");
      else if (error instanceof TooMuch) this.#events.log(error.message);
      else if (!(error instanceof NotDispatchedError) && !signal.aborted) this.#events.doubt();
      throw error;
    }
  }

  greeted(revision: string): void {
    this.#revision = revision;
  }

  listen(): void {
    this.#keepListening().catch((error: unknown) => {
      if (!this.#closing.signal.aborted) this.#events.log(`warning: stopped listening to it. ${messageOf(error)}`);
    });
  }

  async close(): Promise<void> {
    if (this.#session !== undefined) await this.#request("DELETE", {}, AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
    this.#closing.abort();
  }

  #request(method: string, own: Record<string, string>, signal: AbortSignal, body?: string): Promise<Response> {
    const headers = new Headers(this.#headers);
    const given = { "mcp-session-id": this.#session, "mcp-protocol-version": this.#revision, ...own };
    for (const [name, value] of Object.entries(given)) if (value !== undefined) headers.set(name, value);
    return requestFrom(this.#fetch, this.#url, { method, headers, signal, body });
  }

  #streamFrom({ lastId }: Place, signal: AbortSignal): Promise<Response> {
    return this.#request("GET", { accept: "text/event-stream", ...(lastId && { "last-event-id": lastId }) }, signal);
  }

  /** With a 4xx, an error about this very request is the server's answer. A 5xx may be a proxy's, which knows no outcome. */
  async #takeFailure(response: Response, id: unknown): Promise<void> {
    const { status } = response;
    const [body] = messagesIn(await textOf(response).catch(() => ""));
    const isOwn =
      body && id !== undefined && body["id"] === id && status >= 400 && status < 500 && ![401, 429].includes(status);
    const answer = isOwn ? answerIn(body) : undefined;
    const said = answer && "error" in answer ? answer.error.message : undefined;
    // The spec says 404 for a session that has ended, and many servers say 400.
    const isSessionGone = [400, 404].includes(status) && (said === undefined || ABOUT_THE_SESSION.test(said));
    if (isSessionGone && this.#session !== undefined) this.#events.retired("has ended its session");
    else if (body && said !== undefined) return this.#events.message(body);
    throw statusFailure(response);
  }

  /** A server may end the stream before its answer, if it has given an event id to take it up by. False if none comes. */
  async #readAnswer(first: Response, id: unknown, signal: AbortSignal): Promise<boolean> {
    let isAnswered = false;
    const take = (message: JsonObject): void => {
      const isAnswer = !("method" in message) && (message["id"] ?? id) === id;
      isAnswered ||= isAnswer;
      this.#events.message(isAnswer ? Object.assign(message, { id }) : message, id);
    };
    if (!isEventStream(first)) messagesIn(await textOf(first)).forEach(take);

    const place: Place = {};
    for (let [response, fruitless] = [first, 0]; isEventStream(response);) {
      const { lastId } = place;
      await this.#readStream(response, place, take);
      fruitless = place.lastId === lastId ? fruitless + 1 : 0;
      if (isAnswered || !place.lastId || (fruitless > MAX_FRUITLESS_RESUMES && place.pauseMs === undefined)) break;
      await sleep(Math.min(place.pauseMs ?? fruitless * RELISTEN_MS, LONGEST_PAUSE_MS), undefined, { signal });
      // The request has been taken, so no failure from here on says that it has not.
      response = await this.#streamFrom(place, signal).catch(() => Response.error());
    }
    // With 202, some servers send the answer on the stream that belongs to no request.
    return isAnswered || first.status === 202;
  }

  #readStream(response: Response, place: Place, take: (message: JsonObject) => void): Promise<void> {
    return readEvents(response, {
      onEvent({ id, event = "message", data }) {
        place.lastId = id ?? place.lastId;
        if (event === "message") messagesIn(data).forEach(take);
      },
      onRetry: (pauseMs) => (place.pauseMs = pauseMs),
    });
  }

  async #keepListening(): Promise<void> {
    const { signal } = this.#closing;
    const place: Place = {};
    for (let hasListened = false; ; hasListened = true) {
      const response = await this.#streamFrom(place, signal).catch(() => Response.error());
      if (!isEventStream(response)) {
        await response.body?.cancel();
        // Many servers have no such stream. Some refuse a second one for minutes after the first has broken.
        if (!hasListened) return;
        this.#events.doubt();
        place.pauseMs = 2 * (place.pauseMs || RELISTEN_MS);
      } else await this.#readStream(response, place, (message) => this.#events.message(message));
      await sleep(Math.min(place.pauseMs ?? RELISTEN_MS, LONGEST_PAUSE_MS), undefined, { signal, ref: false });
    }
  }
}
