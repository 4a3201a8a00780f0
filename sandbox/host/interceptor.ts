import { randomUUID } from "node:crypto";
import { Conversation } from "../conversation/conversation.js";
import type { EventOf } from "../conversation/events.js";
import { type Runtime, systemRuntime } from "../guard/runtime.js";
import { MAX_TOOL_NAME, copyArguments } from "../intent/limits.js";
import type { HostPolicy } from "../origins/policy.js";
import type { Origins } from "../origins/tags.js";
import type { CallOutcome } from "../record/outcome.js";
import type { Json, JsonObject } from "../util/json.js";
import { clip } from "../util/text.js";
import { signedStamps } from "./sign.js";
import type { HostKey } from "./stamps.js";

export interface InterceptorOptions {
  key: HostKey;
  /** Read at each call, so that a new configuration applies to a conversation that is under way. */
  policy: () => HostPolicy;
  runtime?: Runtime;
  /** The model's name, for the receipt. */
  model?: string;
  /** Default: a new one, whose events are not kept. */
  conversation?: Conversation;
}

export interface StampedCall {
  /** To send as `params._meta`. */
  meta: JsonObject;
  /** Call it with the result, or with "denied" if nothing ran, or with "unknown" if the answer was lost. */
  settle: (outcome: CallOutcome) => void;
}

export interface Tagging extends Origins, Pick<StampedCall, "settle"> {
  argumentsDigest: string;
}

type Circumstances = Partial<Pick<EventOf<"called">, "stampedBy" | "tampering">>;

/** The host's side of one conversation: it turns what the model sees into events, and stamps each call. It decides nothing. */
export class Interceptor {
  readonly conversation: Conversation;
  readonly #options: InterceptorOptions;
  readonly #runtime: Runtime;

  constructor(options: InterceptorOptions) {
    this.#options = options;
    this.#runtime = options.runtime ?? systemRuntime;
    this.conversation = options.conversation ?? new Conversation({ id: randomUUID(), policy: options.policy });
  }

  /** Starts a turn, with the user's own message if it is known. Earlier turns are remembered. */
  beginTurn(userMessage?: string): void {
    const turnId = `turn-${this.#runtime.newId().slice(0, 8)}`;
    this.conversation.add({ type: "said", turnId, ...(userMessage && { text: userMessage }) });
  }

  /** Takes in a resource, a prompt or a tool's definition. None of them is ever trusted. */
  saw(kind: EventOf<"saw">["kind"], name: string, content: Json): void {
    this.conversation.add({ type: "saw", kind, source: name, content });
  }

  /** Works out the origins of a call's arguments, and signs nothing. Undefined for arguments that cannot be hashed. */
  tag(tool: string, args: unknown): Tagging | undefined {
    const { origins, settle } = this.#called(tool, args, {});
    return origins && { ...origins, settle };
  }

  /** `callId` is the conversation's name for the call, for the gate's record to share. */
  stamp(tool: string, args: unknown = {}, circumstances: Circumstances = {}): StampedCall & { callId: string } {
    if (!this.conversation.turn) this.beginTurn();
    const { key, model, policy } = this.#options;
    const { turnId = "", text } = this.conversation.turn ?? {};
    const aiInvocation = { turnId, ...(text && { userIntent: text }), ...(model && { model }) };
    const { callId, origins, settle } = this.#called(tool, args, circumstances);
    // The gate refuses what cannot be hashed, so there is nothing to vouch for.
    const stamps = origins && signedStamps(tool, origins, { key, policy: policy(), runtime: this.#runtime });
    return { meta: { aiInvocation, ...stamps }, settle, callId };
  }

  #called(tool: string, args: unknown, { stampedBy = "client", tampering }: Circumstances) {
    const { conversation } = this;
    const id = conversation.nextCallId;
    const copy = copyArguments(args, this.#options.policy().limits);
    const readable = copy.ok ? copy.arguments : undefined;
    conversation.add({
      type: "called",
      id,
      at: this.#runtime.now(),
      tool: clip(tool, MAX_TOOL_NAME),
      arguments: readable,
      stampedBy,
      tampering,
    });
    const settle = (outcome: CallOutcome): void => conversation.add({ type: "answered", id, outcome });
    return { callId: id, origins: conversation.originsOf(id), settle };
  }
}
