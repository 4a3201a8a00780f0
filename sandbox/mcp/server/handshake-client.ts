// A client of the revisions up to 2025-11-25. It says once what it can do, and can be sent requests.
import { randomUUID } from "node:crypto";
import type { Ability, Caller, Question } from "../../gate/caller.js";
import type { Answer } from "../../record/answer.js";
import { changed } from "../../util/exact-numbers.js";
import { type JsonObject, isJsonObject } from "../../util/json.js";
import { listOf } from "../../util/text.js";
import { abilitiesIn, abilityFor } from "../abilities.js";
import { INVALID_PARAMS, errorAnswer } from "../jsonrpc.js";
import { LOG_LEVELS, isLogLevel } from "../log-levels.js";
import { GATEHOUSE, HANDSHAKE_REVISIONS, LATEST_HANDSHAKE_REVISION } from "../revisions.js";
import { elicitApproval } from "./elicit.js";
import { type Offer, type WayBack, answerFrom, introductionOf, nameIn } from "./offer.js";
import type { ClientRequest, GateTransport, Send } from "./transport.js";

export class HandshakeClient {
  name: string | undefined;
  readonly #offer: Offer;
  readonly #transport: GateTransport;
  readonly #send: Send;
  readonly #subscribed = new Set<unknown>();
  #abilities: ReadonlySet<Ability> = new Set();
  #logLevel = "debug";
  #stage: "new" | "greeted" | "initialized" = "new";
  #isListening = true;

  constructor(offer: Offer, transport: GateTransport, send: Send) {
    this.#offer = offer;
    this.#transport = transport;
    this.#send = send;
  }

  async answer({ id, method, params, signal, send }: ClientRequest): Promise<JsonObject | null> {
    const caller = this.#callerOver(send);
    const back: WayBack = {
      signal,
      caller: this.#offer.passThrough?.watched(caller),
      onProgress: (progress) => caller.notify("notifications/progress", progress),
    };
    const given = isJsonObject(params) ? params : {};
    switch (method) {
      case "tools/call": {
        const askPerson = this.#offer.elicits ? elicitApproval(caller) : undefined;
        return withObjectContent((await this.#offer.call({ params, id, askPerson, ...back })).wire.answer);
      }
      case "initialize":
        return this.#initialize(given);
      case "ping":
        return { result: {} };
      case "logging/setLevel":
        return this.#setLogLevel(given["level"]);
      case "resources/subscribe":
        this.#subscribed.add(given["uri"]);
        return answerFrom(this.#offer, method, params, back);
      case "resources/unsubscribe":
        // The server goes on telling the gate, since another client may have subscribed too.
        this.#subscribed.delete(given["uri"]);
        return { result: {} };
      default:
        return answerFrom(this.#offer, method, params, back);
    }
  }

  takeNotification(method: string): void {
    if (method === "notifications/roots/list_changed") this.#offer.passThrough?.rootsChanged();
    if (method !== "notifications/initialized" || this.#stage !== "greeted") return;
    this.#stage = "initialized";
    this.setListening(this.#isListening);
    this.#offer.onIntroduced?.();
  }

  setListening(isListening: boolean): void {
    this.#isListening = isListening;
    if (this.#stage === "initialized")
      this.#offer.passThrough?.reachBy(isListening ? this.#callerOver(this.#send) : undefined);
  }

  /** A client that has not said who it is yet is told nothing. */
  notify(method: string, params?: JsonObject): void {
    const isWanted = method !== "notifications/resources/updated" || this.#subscribed.has(params?.["uri"]);
    if (isWanted && this.#stage !== "new") this.#send({ jsonrpc: "2.0", method, ...(params && { params }) });
  }

  async #initialize({ protocolVersion: wanted, capabilities, clientInfo }: JsonObject): Promise<Answer> {
    if (typeof wanted !== "string") return errorAnswer(INVALID_PARAMS, "The request names no protocolVersion.");
    this.name = nameIn(clientInfo);
    this.#abilities = abilitiesIn(capabilities);
    this.#offer.passThrough?.meet({ abilities: this.#abilities, isStateless: false });
    await this.#offer.passThrough?.ready();
    this.#stage = "greeted";
    const protocolVersion = HANDSHAKE_REVISIONS.includes(wanted) ? wanted : LATEST_HANDSHAKE_REVISION;
    return { result: { protocolVersion, serverInfo: GATEHOUSE, ...introductionOf(this.#offer) } };
  }

  async #setLogLevel(level: unknown): Promise<Answer> {
    if (!isLogLevel(level)) return errorAnswer(INVALID_PARAMS, `The level has to be ${listOf(LOG_LEVELS, "or")}.`);
    this.#logLevel = level;
    this.setListening(this.#isListening);
    await this.#offer.passThrough?.wantLogs(level);
    return { result: {} };
  }

  #callerOver(send: Send): Caller {
    return {
      client: this,
      isStateless: false,
      abilities: this.#abilities,
      logLevel: this.#logLevel,
      notify: (method, params) => send({ jsonrpc: "2.0", method, params }),
      ask: async (questions, signal) => {
        const asking = Object.entries(questions).map(
          async ([key, question]) => [key, await this.#transport.ask(withLinkId(question), send, signal)] as const,
        );
        return Object.fromEntries(await Promise.all(asking));
      },
    };
  }
}

/** These revisions give each link an id, and a stateless server does not. */
function withLinkId(question: Question): Question {
  if (abilityFor(question) !== "links") return question;
  return { ...question, params: { elicitationId: randomUUID(), ...question.params } };
}

/** A stateless server's `structuredContent` may be any JSON. These clients refuse a result unless it is an object. */
function withObjectContent(answer: JsonObject | null): JsonObject | null {
  const result = answer?.["result"];
  if (!isJsonObject(result)) return answer;
  const { structuredContent, content } = result;
  if (structuredContent === undefined || isJsonObject(structuredContent)) return answer;
  const isSaid = structuredContent === null || (Array.isArray(content) && content.length > 0);
  const said = isSaid ? content : [{ type: "text", text: JSON.stringify(structuredContent) }];
  return { result: changed(result, { structuredContent: undefined, content: said }) };
}
