// A server may ask for the client's roots once, and keep them. Clients share that server, so before a call it has to
// have the roots of the client whose call it is.
import { setTimeout as sleep } from "node:timers/promises";
import type { Caller, Question } from "../../gate/caller.js";
import type { Answer } from "../../record/answer.js";
import { untilAborted } from "../../util/signals.js";
import { NOBODY_TO_ASK, askOne } from "./ask.js";

/** How long a server gets to ask, once it is told that the roots have changed. */
const REACT_MS = 1000;
/** A server does not say when it has put new roots in force. */
const APPLY_MS = 100;

/** Where an answer about roots comes from. Two with the same id give the same answer. */
export interface RootsSource {
  id: unknown;
  answer(question: Question, signal: AbortSignal): Promise<Answer>;
}

export class Roots {
  readonly #announce: () => void;
  /** Questions that came while no client could answer. */
  readonly #held = new Set<(source: RootsSource | undefined) => void>();
  /** The id of the source whose roots the server has. */
  #inForce: unknown;
  /** Set while a call waits for the server to ask. */
  #next: { source: RootsSource; onAsked(applied: Promise<unknown>): void } | undefined;
  #asks: "never" | "in calls" | "ahead" = "never";
  #settling: Promise<unknown> | undefined;

  /** `announce` tells the server that the roots have changed. */
  constructor(announce: () => void) {
    this.#announce = announce;
  }

  /** A stateless client cannot say when its roots change, so it is asked before each call to a server that keeps them. */
  sourceFor(
    caller: Caller | undefined,
    signal: AbortSignal | undefined,
  ): RootsSource | Promise<RootsSource> | undefined {
    const source = sourceOf(caller);
    if (!source || !caller?.isStateless || this.#asks !== "ahead") return source;
    return askOne(caller, { method: "roots/list" }, signal).then((answer) => ({
      id: JSON.stringify(answer),
      answer: async () => answer,
    }));
  }

  /** For a question that is part of this client's call. */
  answerInCall(caller: Caller | undefined, question: Question, signal: AbortSignal): Promise<Answer> {
    if (this.#asks === "never") this.#asks = "in calls";
    this.#inForce = caller?.client;
    return askOne(caller, question, signal);
  }

  /** For a question outside any call. With no client at hand, it waits for one if `mayWait`. */
  async answerAhead(
    sole: Caller | undefined,
    mayWait: boolean,
    question: Question,
    signal: AbortSignal,
  ): Promise<Answer> {
    this.#asks = "ahead";
    const take = (source: RootsSource | undefined): Promise<Answer> | Answer => {
      if (!source) return NOBODY_TO_ASK;
      this.#inForce = source.id;
      const answer = source.answer(question, signal);
      const applied = answer.then(() => sleep(APPLY_MS));
      applied.catch(() => (this.#inForce = undefined));
      if (this.#next) this.#next.onAsked(applied);
      else void this.#settleAfter(applied);
      return answer;
    };
    if (this.#next || sole || !mayWait) return take(this.#next?.source ?? sourceOf(sole));
    let release!: (source: RootsSource | undefined) => void;
    const answer = new Promise<Answer>((resolve) => this.#held.add((release = (later) => resolve(take(later)))));
    return Promise.resolve(untilAborted(answer, signal)).finally(() => this.#held.delete(release));
  }

  /** Answers the held questions from this source, or refuses them. False if there were none. */
  release(source: RootsSource | undefined): boolean {
    const held = [...this.#held];
    this.#held.clear();
    for (const release of held) release(source);
    return held.length > 0;
  }

  /** `sole` is set if this client can be asked right away. Else its next call brings the new roots. */
  changedFor(client: object, sole: Caller | undefined): void {
    if (this.#inForce === client) this.#inForce = undefined;
    const source = sourceOf(sole);
    if (source && !this.release(source) && this.#asks === "ahead") this.#announce();
  }

  /** What a call has to wait for, if anything. Ask again after it. `others` are the calls under way. */
  pendingFor(
    source: RootsSource | undefined,
    others: ReadonlyMap<Promise<unknown>, unknown>,
  ): Promise<unknown> | undefined {
    if (this.#settling) return this.#settling;
    if (!source) return void this.release(undefined);
    if (this.#asks === "never" || this.#inForce === source.id) return undefined;
    if (this.#asks === "ahead")
      return others.size > 0 ? Promise.allSettled(others.keys()) : this.#settleAfter(this.#handOver(source));
    this.#inForce = source.id;
    this.#announce();
    return undefined;
  }

  async #handOver(source: RootsSource): Promise<void> {
    this.#inForce = source.id;
    try {
      const asked = new Promise<{ applied: Promise<unknown> }>(
        (resolve) => (this.#next = { source, onAsked: (applied) => resolve({ applied }) }),
      );
      if (!this.release(source)) this.#announce();
      const question = await Promise.race([asked, sleep(REACT_MS, undefined, { ref: false })]);
      await question?.applied;
    } finally {
      this.#next = undefined;
    }
  }

  /** Other calls wait for the work too, but only the one that it is for fails with it. */
  #settleAfter(work: Promise<unknown>): Promise<unknown> {
    const own = work.finally(() => {
      if (this.#settling === shared) this.#settling = undefined;
    });
    const shared: Promise<unknown> = (this.#settling = own.catch(() => {}));
    return own;
  }
}

function sourceOf(caller: Caller | undefined): RootsSource | undefined {
  if (!caller?.abilities.has("roots")) return undefined;
  return { id: caller.client, answer: (question, signal) => askOne(caller, question, signal) };
}
