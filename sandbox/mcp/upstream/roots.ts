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

export class Roots {
  readonly #announce: () => void;
  /** Questions that came while no client could answer. */
  readonly #held = new Set<(caller: Caller | undefined) => void>();
  /** The client whose roots the server has. */
  #holder: object | undefined;
  /** The client whose call waits for the server to ask. */
  #next: Caller | undefined;
  #asks: "never" | "in calls" | "ahead" = "never";
  #settling: Promise<unknown> | undefined;
  #onAsked: ((applied: Promise<unknown>) => void) | undefined;

  /** `announce` tells the server that the roots have changed. */
  constructor(announce: () => void) {
    this.#announce = announce;
  }

  /** For a question that is part of this client's call. */
  answerInCall(caller: Caller | undefined, question: Question, signal: AbortSignal): Promise<Answer> {
    if (this.#asks === "never") this.#asks = "in calls";
    this.#holder = caller?.client;
    return askOne(caller, question, signal);
  }

  /** For a question outside any call. With no client at hand, it waits for one if `mayWait`. */
  async answerAhead(
    given: Caller | undefined,
    mayWait: boolean,
    question: Question,
    signal: AbortSignal,
  ): Promise<Answer> {
    this.#asks = "ahead";
    const take = (caller: Caller | undefined): Promise<Answer> | Answer => {
      if (!caller?.abilities.has("roots")) return NOBODY_TO_ASK;
      this.#holder = caller.client;
      const answer = askOne(caller, question, signal);
      answer.catch(() => (this.#holder = undefined));
      const applied = answer.then(() => sleep(APPLY_MS));
      applied.catch(() => {});
      if (this.#next) this.#onAsked?.(applied);
      else void this.#settleAfter(applied);
      return answer;
    };
    const caller = this.#next ?? given;
    if (caller || !mayWait) return take(caller);
    let release!: (caller: Caller | undefined) => void;
    const answer = new Promise<Answer>((resolve) => this.#held.add((release = (later) => resolve(take(later)))));
    return Promise.resolve(untilAborted(answer, signal)).finally(() => this.#held.delete(release));
  }

  /** Gives the held questions to this client, or refuses them. False if there were none. */
  release(caller: Caller | undefined): boolean {
    const held = [...this.#held];
    this.#held.clear();
    for (const release of held) release(caller);
    return held.length > 0;
  }

  /** `sole` is set if this client can be asked right away. Else its next call brings the new roots. */
  changedFor(client: object, sole: Caller | undefined): void {
    if (this.#holder === client) this.#holder = undefined;
    if (sole?.abilities.has("roots") && !this.release(sole) && this.#asks === "ahead") this.#announce();
  }

  /** What this client's call has to wait for, if anything. Ask again after it. `others` are the calls under way. */
  pendingFor(caller: Caller | undefined, others: () => Iterable<Promise<unknown>>): Promise<unknown> | undefined {
    if (this.#settling) return this.#settling;
    if (!caller?.abilities.has("roots")) return void this.release(undefined);
    if (this.#asks === "never" || this.#holder === caller.client) return undefined;
    return this.#settleAfter(this.#handOver(caller, others()));
  }

  async #handOver(caller: Caller, others: Iterable<Promise<unknown>>): Promise<void> {
    if (this.#asks === "in calls") {
      this.#holder = caller.client;
      return this.#announce();
    }
    await Promise.allSettled(others);
    [this.#next, this.#holder] = [caller, caller.client];
    try {
      const asked = new Promise<{ applied: Promise<unknown> }>(
        (resolve) => (this.#onAsked = (applied) => resolve({ applied })),
      );
      if (!this.release(caller)) this.#announce();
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
