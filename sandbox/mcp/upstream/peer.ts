// JSON-RPC with one run of a server. The SDK's client would rewrite progress tokens and error messages on the way.
import { randomUUID } from "node:crypto";
import type { Caller, Question } from "../../gate/caller.js";
import { NotDispatchedError } from "../../guard/execute.js";
import { type Answer, nestsDeeperThan } from "../../record/answer.js";
import { type JsonObject, isJsonObject } from "../../util/json.js";
import { messageOf } from "../../util/text.js";
import { INTERNAL_ERROR, MAX_MESSAGE_DEPTH, type RequestId, answerIn, errorAnswer, isRequestId } from "../jsonrpc.js";
import { metaOf } from "../revisions.js";
import { Unresponsive } from "./failures.js";
import { type Link, type LinkEvents, SENT_TOO_MUCH } from "./link.js";

const PING_TIMEOUT_MS = 5000;

export interface RequestOptions {
  /** How long it may go with no answer and no progress. Null: it is meant to stay open. */
  timeoutMs: number | null;
  signal?: AbortSignal;
  onProgress?: (params: JsonObject) => void;
  caller?: Caller;
  /** True while it is the server that waits, for this request's client. */
  isPaused?: () => boolean;
  headers?: Record<string, string>;
}

/** `about` is the request that the message belongs to, where the link can tell. */
export interface PeerEvents {
  notification(method: string, params: JsonObject, about: RequestOptions | undefined): void;
  question(question: Question, about: RequestOptions | undefined, signal: AbortSignal): Promise<Answer>;
  /** It takes no more requests. */
  lost(cause: string): void;
  log(line: string): void;
}

interface Open {
  options: RequestOptions;
  timer?: NodeJS.Timeout;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

export class Peer {
  readonly link: Link;
  /** Resolves once the server is gone. */
  readonly closed: Promise<void>;
  /** Whether it speaks the stateless revision, which has no ping, and over HTTP no notification of a cancellation. */
  isStateless = false;
  lostBecause: string | undefined;
  readonly #events: PeerEvents;
  readonly #open = new Map<unknown, Open>();
  readonly #progress = new Map<unknown, (params: JsonObject) => void>();
  /** The server's own requests that wait for an answer. */
  readonly #asked = new Map<unknown, AbortController>();
  #lastId = 0;
  #overflows = 0;
  #isProbing = false;
  #close: (() => void) | undefined;

  constructor(openLink: (events: LinkEvents) => Link, events: PeerEvents) {
    this.#events = events;
    this.closed = new Promise((resolve) => (this.#close = () => resolve(this.link.close())));
    this.link = openLink({
      message: (message, about) => this.#receive(message, this.#open.get(about)?.options),
      lost: (cause) => this.end(cause),
      retired: (cause) => this.retire(cause),
      doubt: () => void this.#probe(),
      overflowed: () => {
        if (this.#awaited().length > this.#overflows) this.#overflows++;
        events.log(`It ${SENT_TOO_MUCH}.`);
        this.#tidy();
      },
      log: (line) => events.log(line),
    });
  }

  get isIdle(): boolean {
    return this.#awaited().length === 0;
  }

  /** Sends it once. Rejects if no answer will come. */
  async request(method: string, params: JsonObject, options: RequestOptions): Promise<Answer> {
    const { timeoutMs, signal, onProgress, headers } = options;
    if (this.lostBecause !== undefined) throw new NotDispatchedError(`The server ${this.lostBecause}.`);
    if (signal?.aborted) throw new NotDispatchedError("The client cancelled the request.");

    const id = ++this.#lastId;
    let open!: Open;
    const answer = new Promise<Answer>((resolve, reject) => (open = { options, resolve, reject }));
    this.#open.set(id, open);
    const giveUp = (error: Error): void => {
      if (!headers) this.notify("notifications/cancelled", { requestId: id, reason: error.message });
      open.reject(error);
    };
    const timeUp = (): unknown =>
      options.isPaused?.()
        ? open.timer?.refresh()
        : giveUp(new Unresponsive(`The server gave no answer in ${(timeoutMs ?? 0) / 1000} s.`));
    if (timeoutMs !== null) open.timer = setTimeout(timeUp, timeoutMs);
    const cancel = (): void => giveUp(new Error("The client cancelled the request."));
    signal?.addEventListener("abort", cancel);

    // The client's own token goes on, unless another client is using the same one.
    const meta = metaOf(params);
    const asked = meta["progressToken"];
    const token = this.#progress.has(asked) ? randomUUID() : asked;
    if (asked !== undefined) {
      this.#progress.set(token, (progress) => {
        open.timer?.refresh();
        // Not a copy, which would lose the notes on its large integers.
        onProgress?.(Object.assign(progress, { progressToken: asked }));
      });
    }
    const sent = token === asked ? params : { ...params, _meta: { ...meta, progressToken: token ?? null } };

    let over: AbortController | undefined;
    try {
      const sending = { headers, over: () => (over ??= new AbortController()).signal };
      this.link.send({ jsonrpc: "2.0", id, method, params: sent }, sending).catch((error) => open.reject(error));
      return await answer;
    } finally {
      clearTimeout(open.timer);
      signal?.removeEventListener("abort", cancel);
      this.#open.delete(id);
      this.#progress.delete(token);
      // A moment later, since a stream that ends by itself leaves its connection good for the next request.
      if (over) setTimeout(() => over?.abort(), 50).unref();
      if (this.#overflows > 0 || this.lostBecause !== undefined) this.#tidy();
    }
  }

  notify(method: string, params?: JsonObject): void {
    this.#sendAndForget({ method, ...(params && { params }) });
  }

  /** Lets what is open finish, and then ends. */
  retire(cause: string): void {
    if (this.lostBecause !== undefined) return;
    this.lostBecause = cause;
    this.#events.lost(cause);
    this.#tidy();
  }

  /** Gives up on all that is open. */
  end(cause: string): void {
    for (const open of this.#open.values()) open.reject(new Error(`The server ${cause}.`));
    this.#open.clear();
    this.retire(cause);
    this.#tidy();
  }

  #awaited(): Open[] {
    return [...this.#open.values()].filter(({ timer }) => timer);
  }

  #tidy(): void {
    const awaited = this.#awaited();
    // Once the others have their answers, those that are left are the ones whose answers were too large.
    if (awaited.length <= this.#overflows) {
      this.#overflows = 0;
      for (const open of awaited) open.reject(new Unresponsive(`The server ${SENT_TOO_MUCH}.`));
    }
    if (this.lostBecause === undefined || awaited.length > 0) return;
    for (const open of this.#open.values()) open.reject(new Error(`The server ${this.lostBecause}.`));
    for (const asking of this.#asked.values()) asking.abort();
    this.#close?.();
    this.#close = undefined;
  }

  #receive(message: JsonObject, about: RequestOptions | undefined): void {
    const { id, method, params } = message;
    if (typeof method !== "string") {
      // Some servers give an id back as text.
      const open = this.#open.get(typeof id === "string" ? Number(id) : id);
      const answer = answerIn(message);
      return answer
        ? open?.resolve(answer)
        : open?.reject(new Error("The server's answer is neither a result nor an error."));
    }
    const given = isJsonObject(params) ? params : {};
    if (nestsDeeperThan(MAX_MESSAGE_DEPTH, given)) {
      const tooDeep = `nested deeper than the limit of ${MAX_MESSAGE_DEPTH}.`;
      if (isRequestId(id)) this.#sendAndForget({ id, ...errorAnswer(INTERNAL_ERROR, `The request is ${tooDeep}`) });
      return this.#events.log(`warning: left out a message ${tooDeep}`);
    }
    if (isRequestId(id)) return void this.#answer(id, { method, ...(isJsonObject(params) && { params }) }, about);
    if (method === "notifications/progress") return this.#progress.get(given["progressToken"])?.(given);
    if (method === "notifications/cancelled") return this.#asked.get(given["requestId"])?.abort();
    return this.#events.notification(method, given, about);
  }

  async #answer(id: RequestId, question: Question, about: RequestOptions | undefined): Promise<void> {
    if (question.method === "ping") return this.#sendAndForget({ id, result: {} });
    const withdrawn = new AbortController();
    this.#asked.set(id, withdrawn);
    const answer = await this.#events
      .question(question, about, withdrawn.signal)
      .catch((error: unknown) => errorAnswer(INTERNAL_ERROR, messageOf(error)));
    this.#asked.delete(id);
    for (const { timer } of this.#open.values()) timer?.refresh();
    if (!withdrawn.signal.aborted) this.#sendAndForget({ id, ...answer });
  }

  #sendAndForget(message: JsonObject): void {
    if (this.#close) this.link.send({ jsonrpc: "2.0", ...message }).catch(() => {});
  }

  /** If the server is gone, the link reports that when the ping fails. */
  async #probe(): Promise<void> {
    if (this.#isProbing || this.isStateless) return;
    this.#isProbing = true;
    await this.request("ping", {}, { timeoutMs: PING_TIMEOUT_MS }).catch(() => {});
    this.#isProbing = false;
  }
}
