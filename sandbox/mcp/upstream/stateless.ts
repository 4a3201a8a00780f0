// Requests to a server of revision 2026-07-28. Where it asks for input, the gate asks the client and goes on.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { Ability, Question } from "../../gate/caller.js";
import { NotDispatchedError } from "../../guard/execute.js";
import { type Answer, MAX_ANSWER_DEPTH, nestsDeeperThan } from "../../record/answer.js";
import { changed } from "../../util/exact-numbers.js";
import type { JsonObject } from "../../util/json.js";
import { messageOf } from "../../util/text.js";
import { capabilitiesWith } from "../abilities.js";
import { INTERNAL_ERROR, errorAnswer } from "../jsonrpc.js";
import { headerText, mirroredIn } from "../mirrored-headers.js";
import { GATEHOUSE, META, STATELESS_REVISION, metaOf } from "../revisions.js";
import { askAll } from "./ask.js";
import type { Peer, RequestOptions } from "./peer.js";

const MAX_ROUNDS = 100;
/** A round with no question is a server's way to say "not yet". */
const POLL_MS = 250;

const inputRequiredSchema = z.object({
  inputRequests: z.record(z.string(), z.object({ method: z.string(), params: z.looseObject({}).optional() })).nullish(),
  requestState: z.string().nullish(),
});

export interface Sending {
  abilities: ReadonlySet<Ability>;
  isHttp: boolean;
  /** The called tool's. */
  inputSchema?: JsonObject;
}

export function requestOnce(
  peer: Peer,
  method: string,
  params: JsonObject,
  options: RequestOptions,
  { abilities, isHttp, inputSchema }: Sending,
): Promise<Answer> {
  const _meta = changed(metaOf(params), {
    [META.version]: STATELESS_REVISION,
    [META.clientInfo]: GATEHOUSE,
    [META.capabilities]: capabilitiesWith(abilities),
    [META.logLevel]: options.caller?.logLevel,
  });
  const mirrored = isHttp && mirroredIn(method, params, inputSchema).map(([name, value]) => [name, headerText(value)]);
  const headers = mirrored
    ? { "mcp-protocol-version": STATELESS_REVISION, ...Object.fromEntries(mirrored) }
    : undefined;
  return peer.request(method, { ...params, _meta }, { ...options, headers });
}

/** Each round has the same arguments. The server's state stays here, so no client can have a round run twice. */
export async function requestInRounds(
  peer: Peer,
  method: string,
  params: JsonObject,
  options: RequestOptions,
  sending: Sending,
): Promise<Answer> {
  const { caller, signal } = options;
  const send = (more: JsonObject) => requestOnce(peer, method, { ...params, ...more }, options, sending);
  let answer = await send(caller?.inputResponses ? { inputResponses: caller.inputResponses } : {});
  for (let round = 1; "result" in answer && answer.result["resultType"] === "input_required"; round++) {
    const wanted = !nestsDeeperThan(MAX_ANSWER_DEPTH, answer) && inputRequiredSchema.safeParse(answer.result).data;
    if (!wanted) return unfinished("Its question is malformed.");
    if (round === MAX_ROUNDS) return unfinished(`It asked more than the limit of ${MAX_ROUNDS} times.`);

    const questions = (wanted.inputRequests ?? {}) as Record<string, Question>;
    const asking = Object.keys(questions).length === 0 ? sleep(POLL_MS, {}) : askAll(caller, questions, signal);
    const answers = Object.entries<Answer>((await asking?.catch(() => undefined)) ?? { "": errorAnswer(0, "") });
    if (answers.some(([, given]) => "error" in given))
      return unfinished(asking ? "The client gave no answer." : "No client that offers this can be asked.");

    const inputResponses = Object.fromEntries(
      answers.map(([key, given]) => [key, (given as { result: JsonObject }).result]),
    );
    const { requestState } = wanted;
    answer = await send({ ...(answers.length > 0 && { inputResponses }), ...(requestState && { requestState }) }).catch(
      // An earlier round has reached the tool.
      (error: unknown) => (error instanceof NotDispatchedError ? unfinished(messageOf(error)) : Promise.reject(error)),
    );
  }
  return "result" in answer ? { result: withoutEnvelope(answer.result) } : answer;
}

/** Leaves out what is about the hop between the server and the gate. */
export function withoutEnvelope(holder: JsonObject): JsonObject {
  const meta = changed(metaOf(holder), { [META.serverInfo]: undefined, [META.subscription]: undefined });
  return changed(holder, { resultType: undefined, _meta: Object.keys(meta).length > 0 ? meta : undefined });
}

function unfinished(why: string): Answer {
  return errorAnswer(INTERNAL_ERROR, `The server asked for input, and did not get to finish. ${why}`);
}
