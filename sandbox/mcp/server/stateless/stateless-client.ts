// A client of revision 2026-07-28. Each request says what the client can do, and a question to it is a result.
import type { CallRequest } from "../../../gate/request.js";
import { changed } from "../../../util/exact-numbers.js";
import { type JsonObject, isJsonObject } from "../../../util/json.js";
import { withinGrace } from "../../../util/signals.js";
import { abilitiesIn } from "../../abilities.js";
import { INVALID_PARAMS, NO_SUCH_METHOD, errorAnswer } from "../../jsonrpc.js";
import { isLogLevel } from "../../log-levels.js";
import { META, STATELESS_REVISION, metaOf } from "../../revisions.js";
import { approvalForm, approvalIn } from "../elicit.js";
import { type Offer, type WayBack, answerFrom, introductionOf, nameIn } from "../offer.js";
import type { ClientRequest } from "../transport.js";
import { METHODS, envelopeRefusal, inStatelessForm } from "./envelope.js";
import { RequestStates } from "./request-states.js";
import { Rounds, answersIn, inputRequired, inputResponsesIn } from "./rounds.js";
import { Subscriptions } from "./subscriptions.js";

type Outcome = Promise<JsonObject | null>;

export class StatelessClient {
  name: string | undefined;
  readonly #offer: Offer;
  readonly #states = new RequestStates();
  readonly #subscriptions = new Subscriptions();
  readonly #underWay = new Set<Rounds>();

  constructor(offer: Offer) {
    this.#offer = offer;
  }

  async answer(request: ClientRequest): Outcome {
    const { method, params } = request;
    if (!METHODS.includes(method)) return NO_SUCH_METHOD;
    const refusal = envelopeRefusal(method, params);
    if (refusal) return this.#refuse(request, refusal);
    await this.#meet(metaOf(params));

    const { requestState } = isJsonObject(params) ? params : ({} as JsonObject);
    if (requestState === undefined || requestState === null) return inStatelessForm(method, await this.#begin(request));
    const continuation = await this.#states.redeem(requestState, request);
    return typeof continuation === "string"
      ? this.#refuse(request, errorAnswer(INVALID_PARAMS, `${continuation} Send the request without it.`))
      : inStatelessForm(method, await continuation.resume(request));
  }

  notify(method: string, params?: JsonObject): void {
    this.#subscriptions.notify(method, params);
  }

  windDown(): void {
    this.#subscriptions.endAll();
    this.#states.expireAll();
  }

  /** Resolves once the work that waited between two rounds has its end on record. */
  async close(): Promise<void> {
    this.windDown();
    const ends = Array.from(this.#underWay, ({ ended }) => ended);
    await withinGrace(ends);
    for (const rounds of this.#underWay) rounds.stop();
    await withinGrace(ends);
  }

  async #meet(meta: JsonObject): Promise<void> {
    const { passThrough, onIntroduced } = this.#offer;
    const name = nameIn(meta[META.clientInfo]) ?? this.name;
    if (name !== this.name) {
      this.name = name;
      onIntroduced?.();
    }
    passThrough?.meet({ abilities: abilitiesIn(meta[META.capabilities]), isStateless: true });
    const level = meta[META.logLevel];
    if (isLogLevel(level)) await passThrough?.wantLogs(level);
  }

  async #refuse({ id, method, params }: ClientRequest, refusal: JsonObject): Outcome {
    const { message } = refusal["error"] as { message: string };
    if (method === "tools/call") await this.#offer.call({ params, id, malformed: message, denialForm: "result" });
    return refusal;
  }

  async #begin(request: ClientRequest): Outcome {
    const { method, params } = request;
    switch (method) {
      case "tools/call":
        return this.#call(request);
      case "server/discover":
        await this.#offer.passThrough?.ready();
        return { result: { supportedVersions: [STATELESS_REVISION], ...introductionOf(this.#offer) } };
      case "subscriptions/listen":
        return this.#subscriptions.listen(request, async (uri) =>
          this.#offer.passThrough?.answer("resources/subscribe", { uri }, { signal: request.signal }),
        );
      case "prompts/get":
      case "resources/read":
        return this.#inRounds(request, (back) => answerFrom(this.#offer, method, params, back));
      default:
        return withoutTasks(await answerFrom(this.#offer, method, params, { signal: request.signal }));
    }
  }

  /** An escalated call ends with its question. The retry is a call of its own, which is decided with the answer. */
  #call(request: ClientRequest, answers?: CallRequest["answers"]): Outcome {
    const { id, params } = request;
    return this.#inRounds(request, async (back) => {
      const mayAsk = this.#offer.elicits && !answers && back.caller?.abilities.has("forms");
      const record = await this.#offer.call({
        params,
        id,
        answers,
        denialForm: "result",
        questionAbout: mayAsk ? (held) => inputRequired(approvalForm(held)) : undefined,
        ...back,
      });
      if (!mayAsk || record.approval?.state !== "open") return record.wire.answer;
      // The state is added only here, so that no log or panel has it.
      const requestState = await this.#states.issue(request, {
        resume: (retry) =>
          this.#call(
            { ...retry, params: changed(retry.params as JsonObject, { inputResponses: undefined }) },
            { asked: record, approved: approvalIn(answersIn(retry)) },
          ),
      });
      return inputRequired(approvalForm(record), { requestState });
    });
  }

  #inRounds(request: ClientRequest, work: (back: WayBack) => Outcome): Outcome {
    const meta = metaOf(request.params);
    const who = {
      client: this,
      isStateless: true,
      abilities: abilitiesIn(meta[META.capabilities]),
      logLevel: [meta[META.logLevel]].find(isLogLevel),
      inputResponses: inputResponsesIn(request),
    };
    const rounds = new Rounds(this.#states, who, ({ caller, ...back }) =>
      work({ ...back, caller: this.#offer.passThrough?.watched(caller) ?? caller }),
    );
    this.#underWay.add(rounds);
    void rounds.ended.then(() => this.#underWay.delete(rounds));
    return rounds.run(request);
  }
}

/** This revision's tools have no `execution`. */
function withoutTasks(answer: JsonObject): JsonObject {
  const { tools } = isJsonObject(answer["result"]) ? answer["result"] : ({} as JsonObject);
  if (!Array.isArray(tools)) return answer;
  return { result: { tools: tools.map((tool) => changed(tool as JsonObject, { execution: undefined })) } };
}
