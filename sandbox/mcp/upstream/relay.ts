// Takes a server's questions and log messages to the client whose call it is, and to no other.
import { setTimeout as sleep } from "node:timers/promises";
import type { Caller, Question } from "../../gate/caller.js";
import { ExplainedFailure } from "../../guard/execute.js";
import type { Answer } from "../../record/answer.js";
import type { JsonObject } from "../../util/json.js";
import { untilAborted } from "../../util/signals.js";
import { messageOf } from "../../util/text.js";
import { INTERNAL_ERROR, errorAnswer } from "../jsonrpc.js";
import { reaches } from "../log-levels.js";
import { askOne } from "./ask.js";
import type { Clients } from "./clients.js";
import type { RequestOptions } from "./peer.js";
import { Roots } from "./roots.js";

const UNCLEAR = errorAnswer(
  INTERNAL_ERROR,
  "Several clients have a call open on this server, so Gatehouse cannot tell which one to ask. Call again when the others have ended.",
);
const BUSY = "It is still working on a call with other roots.";

type About = Pick<RequestOptions, "caller" | "signal">;

export class Relay {
  readonly roots: Roots;
  readonly #clients: Clients;
  /** The clients' requests that the server is working on, oldest first. */
  readonly #underWay = new Map<Promise<Answer>, About>();
  readonly #asking = new Set<Pick<Caller, "client">>();

  constructor(clients: Clients, announceRoots: () => void) {
    this.#clients = clients;
    this.roots = new Roots(announceRoots);
  }

  get isIdle(): boolean {
    return this.#underWay.size === 0;
  }

  /** Whether the server waits for an answer of this client's. */
  isAsking(caller: Caller | undefined): boolean {
    return [...this.#asking].some(({ client }) => client === caller?.client);
  }

  async during(about: RequestOptions, request: () => Promise<Answer>): Promise<Answer> {
    try {
      const found = this.roots.sourceFor(about.caller, about.signal);
      const source = found instanceof Promise ? await found : found;
      let tooLong: Promise<never> | undefined;
      for (let pending; (pending = this.roots.pendingFor(source, this.#underWay));) {
        tooLong ??= sleep(about.timeoutMs ?? 0, undefined, { ref: false }).then(() => Promise.reject(new Error(BUSY)));
        await untilAborted(Promise.race([pending, tooLong]), about.signal);
      }
    } catch (error) {
      throw new ExplainedFailure(`The server could not be given the client's roots. ${messageOf(error)}`);
    }
    const answer = request();
    this.#underWay.set(answer, about);
    try {
      return await answer;
    } finally {
      this.#underWay.delete(answer);
    }
  }

  async answer(question: Question, about: About | undefined, signal: AbortSignal): Promise<Answer> {
    const call = this.#callOf(about);
    if (call === "unclear") return UNCLEAR;
    const { sole, isAnyKnown } = this.#clients;
    const caller = call ? call.caller : sole;
    if (question.method === "roots/list")
      return call
        ? this.roots.answerInCall(caller, question, signal)
        : this.roots.answerAhead(sole, isAnyKnown, question, signal);
    const asked = { client: caller?.client ?? this };
    this.#asking.add(asked);
    return askOne(caller, question, signal).finally(() => this.#asking.delete(asked));
  }

  tell(method: string, params: JsonObject, about: About | undefined): void {
    const call = this.#callOf(about);
    const caller = call === "unclear" ? undefined : call ? call.caller : this.#clients.sole;
    if (method !== "notifications/message" || reaches(params["level"], caller?.logLevel))
      caller?.notify(method, params);
  }

  /** On stdio a message does not say which request it belongs to, so that is known only while one client has any open. */
  #callOf(about: About | undefined): About | "unclear" | undefined {
    if (about?.caller) return about;
    const calls = [...this.#underWay.values()];
    return new Set(calls.map(({ caller }) => caller?.client)).size > 1 ? "unclear" : calls.at(-1);
  }
}
