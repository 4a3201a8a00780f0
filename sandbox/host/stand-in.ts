import { type Runtime, systemRuntime } from "../guard/runtime.js";
import { type JsonObject, own } from "../util/json.js";
import { Interceptor, type InterceptorOptions } from "./interceptor.js";
import { readStamp, withoutAuthorizingStamps } from "./stamps.js";

// With nothing else to go by, a pause this long is taken for the end of a turn. It affects only how calls are grouped.
const TURN_GAP_MS = 30_000;

/** Stamps on behalf of an ordinary client, which stamps nothing. One for each conversation. */
export class StandInHost {
  readonly interceptor: Interceptor;
  readonly #runtime: Runtime;
  #turnHasCalls: boolean;
  #lastCallAt = 0;
  #chatRequest: unknown;

  constructor(options: InterceptorOptions) {
    this.interceptor = new Interceptor(options);
    this.#runtime = options.runtime ?? systemRuntime;
    this.#turnHasCalls = this.interceptor.conversation.turn !== undefined;
  }

  beginTurn(userMessage?: string): void {
    this.#turnHasCalls = false;
    this.interceptor.beginTurn(userMessage);
  }

  /** It takes its place in the conversation all the same. Gives its id. */
  noteMalformedCall(): string {
    const { conversation } = this.interceptor;
    const id = conversation.nextCallId;
    conversation.add({ type: "called", id, at: this.#runtime.now(), tool: "", stampedBy: "stand-in" });
    return id;
  }

  stamp(tool: string, args: unknown, clientMeta: JsonObject): { meta: JsonObject; callId: string } {
    const now = this.#runtime.now();
    const chatRequest = own(clientMeta, "vscode.requestId");
    const turnEnded =
      chatRequest === this.#chatRequest ? chatRequest === undefined && now - this.#lastCallAt > TURN_GAP_MS : true;
    if (this.#turnHasCalls && turnEnded) this.beginTurn();
    this.#turnHasCalls = true;
    this.#lastCallAt = now;
    this.#chatRequest = chatRequest;

    const stamped = this.interceptor.stamp(tool, args, { stampedBy: "stand-in" });
    const meta =
      Object.keys(clientMeta).length > 0 ? { ...stamped.meta, ...withoutAuthorizingStamps(clientMeta) } : stamped.meta;
    // The client's own receipt is kept, under either of its keys, since it is only ever logged.
    const receipt = readStamp(clientMeta, "receipt");
    if (receipt !== undefined) meta["aiInvocation"] = receipt;
    return { meta, callId: stamped.callId };
  }
}
