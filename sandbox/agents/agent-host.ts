// The host's side of one conversation of an agent, whether its events come from hooks or from a transcript.
import type { Config } from "../config/config.js";
import type { Conversation } from "../conversation/conversation.js";
import type { Gate } from "../gate/gate.js";
import { Interceptor, type InterceptorOptions } from "../host/interceptor.js";
import { textResult } from "../record/answer.js";
import type { CallRecord } from "../record/record.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import type { AgentCall, AgentEvent } from "./agent-event.js";
import type { Agent } from "./names.js";
import { bindingNameOf } from "./tool-name.js";
import { plainOutput } from "./tool-output.js";

type EventOfType<Type> = Extract<AgentEvent, { type: Type }>;

export interface AgentHostOptions extends Pick<InterceptorOptions, "key" | "runtime"> {
  gate: Gate;
  policy: () => Config;
  conversation: Conversation;
}

export class AgentHost {
  readonly #options: AgentHostOptions;
  readonly #interceptor: Interceptor;

  constructor(options: AgentHostOptions) {
    this.#options = options;
    this.#interceptor = new Interceptor(options);
  }

  take(event: EventOfType<"said" | "saw">): void {
    if (event.type === "said") this.#interceptor.beginTurn(event.text);
    else this.#interceptor.saw("prompt", sourceName(event.source), event.text);
  }

  /** `about` is what the record says of its conversation. */
  decide(call: AgentCall, agent: Agent, about: CallRecord["conversation"], auditOnly: boolean): CallRecord {
    const { gate, policy, conversation } = this.#options;
    const [name, args] = [bindingNameOf(call, agent, policy()), argumentsOf(call)];
    const { meta, callId, settle } = this.#interceptor.stamp(name, args);
    const record = gate.handOver(
      {
        params: { name, arguments: args, _meta: meta },
        id: call.id,
        callId,
        conversation: about,
        eventsTo: conversation.eventsTo,
        transport: about.agent?.transcript === undefined ? "hook" : "transcript",
        userSaid: conversation.turn?.text,
        warning: conversation.warning,
      },
      auditOnly,
    );
    if (record.executed === false) settle("denied");
    return record;
  }

  /** With no record to put it in, the result is still text that the model has read. */
  takeAnswer(
    record: CallRecord | undefined,
    { call, output, isError }: EventOfType<"answered">,
  ): CallRecord | undefined {
    const { gate, conversation } = this.#options;
    const result = resultOf(plainOutput(call, output), isError);
    if (record) conversation.add({ type: "answered", id: record.id, outcome: result });
    else this.#interceptor.saw("resource", sourceName(call.tool), result);
    return record && gate.noteReport(record, result);
  }
}

export function argumentsOf({ arguments: args }: Pick<AgentCall, "arguments">): JsonObject {
  if (!isJsonObject(args)) return args === null ? {} : { input: args };
  // Gemini CLI offers this flag on every tool, to order its calls by.
  const isForAgent = ([name, value]: [string, Json]): boolean =>
    name === "wait_for_previous" && typeof value === "boolean";
  return Object.fromEntries(Object.entries(args).filter((entry) => !isForAgent(entry)));
}

function resultOf(output: Json, isError = false): JsonObject {
  if (isJsonObject(output) && Array.isArray(output["content"])) return { ...output, ...(isError && { isError }) };
  return textResult(typeof output === "string" ? output : JSON.stringify(output), { isError });
}

/** A denial quotes a source only if it is one word. */
function sourceName(words: string): string {
  return words.replace(/^(?:an?|the) /, "").replace(/[^\w./:-]+/g, "-");
}
