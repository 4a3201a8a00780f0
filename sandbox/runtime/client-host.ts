import type { ConversationEvent, EventOf } from "../conversation/events.js";
import type { Gate } from "../gate/gate.js";
import type { CallRequest } from "../gate/request.js";
import type { StandInHost } from "../host/stand-in.js";
import { sha256Hex } from "../intent/canonical.js";
import { outcomeOf } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";
import { type Json, isJsonObject, own } from "../util/json.js";
import type { Conversations } from "./conversations.js";

/** VS Code names the chat of each call. All the calls of any other client are one conversation. */
const CHAT_KEY = "vscode.conversationId";
const MAX_KEPT_CHARACTERS = 8 * 1024 * 1024;

/**
 * Stands in as the host of one client: it puts each call into its conversation. Definitions, resources and prompts
 * are asked for outside any chat, so each of the client's chats is taken to have seen them all.
 */
export class ClientHost {
  readonly #conversations: Conversations;
  /** For the calls that name no chat. */
  readonly #own: StandInHost;
  /** The chats that have called through this client, and so know all that it has been shown. */
  readonly #joined = new WeakSet<StandInHost>();
  /** For chats that join later, by digest. */
  readonly #shown = new Map<string, ConversationEvent>();
  #shownCharacters = 0;
  #userSaid: string | undefined;

  constructor(conversations: Conversations) {
    this.#conversations = conversations;
    this.#own = conversations.hostFor(conversations.begin());
  }

  saw(kind: EventOf<"saw">["kind"], source: string, content: Json): void {
    const event = { type: "saw", kind, source, content } as const;
    const text = JSON.stringify(event);
    const digest = sha256Hex(text);
    if (content === null || this.#shown.has(digest)) return;
    this.#shownCharacters += text.length;
    if (this.#shownCharacters <= MAX_KEPT_CHARACTERS) this.#shown.set(digest, event);
    else this.#shown.set("", { type: "forgot" });
    for (const host of this.#hosts()) host.interceptor.conversation.add(event);
  }

  /** The client may have been shown more than has come this way. */
  missedSome(): void {
    this.#shown.set("", { type: "forgot" });
    for (const host of this.#hosts()) host.interceptor.conversation.add({ type: "forgot" });
  }

  /** It goes to each of the client's conversations, and to those that begin later. Empty text stops that. */
  userSaid(text: string): void {
    this.#userSaid = text || undefined;
    if (text) for (const host of this.#hosts()) host.beginTurn(text);
  }

  async call(gate: Gate, request: CallRequest, about: Omit<CallRecord["conversation"], "id">): Promise<CallRecord> {
    const params = isJsonObject(request.params) ? request.params : {};
    const [name, meta, args] = [own(params, "name"), own(params, "_meta") ?? {}, own(params, "arguments") ?? {}];
    const chat = isJsonObject(meta) ? own(meta, CHAT_KEY) : undefined;
    const host = typeof chat === "string" && chat !== "" ? this.#join(chat) : this.#own;
    const { conversation } = host.interceptor;

    const label = host === this.#own ? about.label : `${about.label}, chat ${conversation.id.slice(0, 4)}`;

    const isWellFormed = !request.malformed && typeof name === "string" && name !== "" && isJsonObject(meta);
    const stamped = isWellFormed ? host.stamp(name, args, meta) : undefined;
    const callId = stamped?.callId ?? host.noteMalformedCall();
    const record = await gate.call({
      ...request,
      ...(stamped && { params: { name, arguments: args, _meta: stamped.meta }, userSaid: conversation.turn?.text }),
      conversation: { id: conversation.id, ...about, label },
      callId,
      warning: conversation.warning,
      eventsTo: conversation.eventsTo,
      stampedBy: "stand-in",
    });
    conversation.addWithoutDelaying({ type: "answered", id: callId, outcome: outcomeOf(record) });
    return record;
  }

  #hosts(): StandInHost[] {
    return [this.#own, ...this.#conversations.chats.filter((host) => this.#joined.has(host))];
  }

  #join(chat: string): StandInHost {
    const host = this.#conversations.ofChat(chat);
    if (this.#joined.has(host)) return host;
    this.#joined.add(host);
    for (const event of this.#shown.values()) host.interceptor.conversation.add(event);
    if (this.#userSaid) host.beginTurn(this.#userSaid);
    return host;
  }
}
