// One run of a server, from its greeting to its end. Its users need not know which revision it speaks.
import { setTimeout as sleep } from "node:timers/promises";
import type { Ability } from "../../gate/caller.js";
import type { ToolDefinition } from "../../gate/tool.js";
import { metaForServer } from "./meta-for-server.js";
import type { Answer } from "../../record/answer.js";
import { changed } from "../../util/exact-numbers.js";
import { type JsonObject, isJsonObject } from "../../util/json.js";
import { STATELESS_REVISION } from "../revisions.js";
import type { Clients } from "./clients.js";
import { type Greeting, greet } from "./handshake.js";
import type { Link, LinkEvents } from "./link.js";
import { Peer, type RequestOptions } from "./peer.js";
import { Relay } from "./relay.js";
import { requestInRounds, requestOnce, withoutEnvelope } from "./stateless.js";
import { callAsTask, needsTask } from "./tasks.js";

const RELISTEN_MS = 1000;
const TO_THE_CALLER = ["notifications/message", "notifications/elicitation/complete"];
const NO_ABILITIES = new Set<Ability>();

export interface RunEvents {
  notification(method: string, params: JsonObject): void;
  lost(cause: string): void;
  log(line: string): void;
}

export class ServerRun {
  readonly peer: Peer;
  readonly relay: Relay;
  greeting: Greeting | undefined;
  readonly #clients: Clients;
  readonly #isHttp: boolean;
  readonly #events: RunEvents;
  readonly #watched = new Set<string>();
  /** What was known of the clients when it was greeted. */
  #told = { abilities: 0, prefersStateless: false };
  #isUsed = false;

  constructor(openLink: (events: LinkEvents) => Link, isHttp: boolean, clients: Clients, events: RunEvents) {
    this.#clients = clients;
    this.#isHttp = isHttp;
    this.#events = events;
    this.relay = new Relay(clients, () => this.peer.notify("notifications/roots/list_changed"));
    this.peer = new Peer(openLink, {
      ...events,
      question: (...asked) => this.relay.answer(...asked),
      notification: (method, params, about) => {
        const plain = withoutEnvelope(params);
        if (TO_THE_CALLER.includes(method)) this.relay.tell(method, plain, about);
        events.notification(method, plain);
      },
    });
  }

  /** A client has come that this run's handshake does not do justice to. */
  get isOutdated(): boolean {
    const { abilities, prefersStateless } = this.#clients;
    if (!this.greeting) return false;
    if (this.peer.isStateless) return this.#told.prefersStateless && !prefersStateless;
    // A process that has been used may hold something, which is not given up for a revision alone.
    const mayChangeRevision = prefersStateless && !this.#told.prefersStateless && (this.#isHttp || !this.#isUsed);
    return abilities.size > this.#told.abilities || mayChangeRevision;
  }

  async greet(timeoutMs: number, discoversFirst: boolean): Promise<Greeting> {
    const { peer } = this;
    const clients = this.#clients;
    this.#told = { abilities: clients.abilities.size, prefersStateless: clients.prefersStateless };
    const greeting = (this.greeting = await greet({ peer, clients, isHttp: this.#isHttp, timeoutMs }, discoversFirst));
    peer.isStateless = greeting.protocolVersion === STATELESS_REVISION;
    const changing = ["tools", "prompts", "resources"].filter((kind) => {
      const capability = greeting.capabilities[kind];
      return isJsonObject(capability) && capability["listChanged"];
    });
    if (peer.isStateless && changing.length > 0)
      void this.#listen(Object.fromEntries(changing.map((kind) => [`${kind}ListChanged`, true])));
    return greeting;
  }

  /** For the gate's own requests, such as a listing, which are for all its clients. */
  request(method: string, params: JsonObject, options: RequestOptions): Promise<Answer> {
    return this.peer.isStateless
      ? requestInRounds(this.peer, method, params, options, {
          abilities: this.#clients.abilities,
          isHttp: this.#isHttp,
        })
      : this.peer.request(method, params, options);
  }

  /** Passes one client's request on. `tool` is the one that it calls, if it is a call. */
  passOn(method: string, given: JsonObject, asked: RequestOptions, tool?: ToolDefinition): Promise<Answer> {
    const { peer } = this;
    const options = { ...asked, isPaused: () => this.relay.isAsking(asked.caller) };
    const params = changed(given, { _meta: metaForServer(given), inputResponses: undefined, requestState: undefined });
    this.#isUsed = true;
    return this.relay.during(options, () => {
      if (!peer.isStateless)
        return tool && needsTask(tool) ? callAsTask(peer, params, options) : peer.request(method, params, options);
      const abilities = options.caller?.abilities ?? NO_ABILITIES;
      const sending = { abilities, isHttp: this.#isHttp, inputSchema: tool?.inputSchema };
      return requestInRounds(peer, method, params, options, sending);
    });
  }

  /** Has the server report the changes of a resource. */
  async watch(uri: string, options: RequestOptions): Promise<Answer> {
    if (!this.peer.isStateless) return this.peer.request("resources/subscribe", { uri }, options);
    if (!this.#watched.has(uri)) void this.#listen({ resourceSubscriptions: [uri] });
    this.#watched.add(uri);
    return { result: {} };
  }

  /** A stateless server is told the level with each request. */
  async setLogLevel(timeoutMs: number): Promise<void> {
    const level = this.#clients.logLevel;
    if (level === undefined || this.peer.isStateless || !this.greeting?.capabilities["logging"]) return;
    await this.peer.request("logging/setLevel", { level }, { timeoutMs }).catch(() => {});
  }

  /** Stays open for as long as the run lasts. The tools may have changed unheard while it was not. */
  async #listen(notifications: JsonObject): Promise<void> {
    const sending = { abilities: NO_ABILITIES, isHttp: this.#isHttp };
    for (let pauseMs = RELISTEN_MS; this.peer.lostBecause === undefined; pauseMs = Math.min(2 * pauseMs, 60_000)) {
      const listening = requestOnce(this.peer, "subscriptions/listen", { notifications }, { timeoutMs: null }, sending);
      if (pauseMs > RELISTEN_MS && notifications["toolsListChanged"])
        this.#events.notification("notifications/tools/list_changed", {});
      if ("error" in (await listening.catch(() => ({})))) return;
      await sleep(pauseMs, undefined, { ref: false });
    }
  }
}
