// A stateless client cannot be sent a request. So a server's question ends the client's request with `input_required`,
// while the work waits here, and goes on when the client comes back. However many rounds it takes, it is done once.
import type { Ability, Caller, Question } from "../../../gate/caller.js";
import type { Answer } from "../../../record/answer.js";
import { changed } from "../../../util/exact-numbers.js";
import { type JsonObject, isJsonObject } from "../../../util/json.js";
import { GateStopping, untilAborted } from "../../../util/signals.js";
import { capabilitiesWith } from "../../abilities.js";
import { MISSING_CAPABILITY, errorAnswer } from "../../jsonrpc.js";
import { metaOf } from "../../revisions.js";
import type { WayBack } from "../offer.js";
import type { ClientRequest } from "../transport.js";
import type { RequestStates } from "./request-states.js";

type Outcome = JsonObject | null;

interface Asking {
  questions: Record<string, Question>;
  resolve(answers: Record<string, Answer>): void;
  reject(error: Error): void;
}

export type Who = Pick<Caller, "client" | "isStateless" | "abilities" | "logLevel" | "inputResponses">;

export class Rounds {
  /** It never rejects. */
  readonly ended: Promise<unknown>;
  readonly #states: RequestStates;
  readonly #work: Promise<Outcome>;
  readonly #cancellation = new AbortController();
  /** The first is the one that the client has, or gets next. */
  readonly #asking = new Set<Asking>();
  readonly #lacked = new Set<Ability>();
  /** The client's open request. Between rounds there is none. */
  #round: ClientRequest | undefined;
  #wake: (() => void) | undefined;
  #isOver = false;
  #isGivenUp = false;

  constructor(states: RequestStates, who: Who, work: (back: Required<WayBack>) => Promise<Outcome>) {
    this.#states = states;
    const notify = (method: string, params: JsonObject): void => this.#round?.send({ jsonrpc: "2.0", method, params });
    this.#work = work({
      signal: this.#cancellation.signal,
      onProgress: (progress) => {
        const { progressToken } = metaOf(this.#round?.params);
        if (progressToken !== undefined) notify("notifications/progress", changed(progress, { progressToken }));
      },
      caller: {
        ...who,
        notify,
        ask: (questions, signal) => this.#ask(questions, signal),
        lacked: (ability) => void this.#lacked.add(ability),
      },
    });
    this.ended = Promise.allSettled([this.#work]).then(() => {
      this.#isOver = true;
      return this.#wake?.();
    });
  }

  /** Resolves with the work's answer, or with its next question. */
  async run(round: ClientRequest): Promise<Outcome> {
    const cancel = (): void => this.#cancellation.abort(round.signal.reason);
    round.signal.addEventListener("abort", cancel);
    if (round.signal.aborted) cancel();
    this.#round = round;
    while (!this.#isOver && (this.#asking.size === 0 || round.signal.aborted))
      await new Promise<void>((resolve) => (this.#wake = resolve));
    this.#round = undefined;
    round.signal.removeEventListener("abort", cancel);

    if (round.signal.aborted) this.#giveUp();
    // Even once this work is over: on stdio, the question may be one that another of the client's calls waits on.
    const [asking] = this.#asking;
    if (!asking) return this.#explained(await this.#work);
    const requestState = await this.#states.issue(round, {
      resume: (retry) => {
        this.#asking.delete(asking);
        asking.resolve(answersIn(retry));
        return this.run(retry);
      },
      expire: () => this.#giveUp(),
    });
    return inputRequired(asking.questions, { requestState });
  }

  stop(): void {
    this.#cancellation.abort(new GateStopping());
  }

  async #ask(questions: Asking["questions"], signal: AbortSignal): Promise<Record<string, Answer>> {
    let asking!: Asking;
    const answers = new Promise<Record<string, Answer>>((resolve, reject) => (asking = { questions, resolve, reject }));
    this.#asking.add(asking);
    if (this.#isGivenUp) this.#giveUp();
    this.#wake?.();
    try {
      return await untilAborted(answers, signal);
    } finally {
      this.#asking.delete(asking);
    }
  }

  /** The server is told that no answer will come, and so ends the work in its own way. */
  #giveUp(): void {
    this.#isGivenUp = true;
    for (const asking of this.#asking) asking.reject(new Error("The client did not come back with an answer."));
    this.#asking.clear();
  }

  /** If the work failed after a question that this client cannot take, the revision has an error that says so. */
  #explained(outcome: Outcome): Outcome {
    const result = outcome?.["result"];
    if (this.#lacked.size === 0 || (isJsonObject(result) && !result["isError"])) return outcome;
    const requiredCapabilities = capabilitiesWith(this.#lacked);
    const message = `The server failed after asking for ${Object.keys(requiredCapabilities).join(" and ")}, which this client does not offer.`;
    return errorAnswer(MISSING_CAPABILITY, message, { requiredCapabilities });
  }
}

export function inputRequired(questions: Record<string, Question>, state?: { requestState: string }): Answer {
  const entries = Object.entries(questions).map(([key, { method, params = {} }]) => [key, { method, params }]);
  const asked = entries.length > 0 && { inputRequests: Object.fromEntries(entries) as JsonObject };
  return { result: { resultType: "input_required", ...asked, ...state } };
}

export function inputResponsesIn({ params }: ClientRequest): JsonObject | undefined {
  return [isJsonObject(params) && params["inputResponses"]].find(isJsonObject);
}

export function answersIn(retry: ClientRequest): Record<string, Answer> {
  const given = Object.entries(inputResponsesIn(retry) ?? {});
  return Object.fromEntries(given.flatMap(([key, result]) => (isJsonObject(result) ? [[key, { result }]] : [])));
}
