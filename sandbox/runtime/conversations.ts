import { randomUUID } from "node:crypto";
import { Conversation } from "../conversation/conversation.js";
import type { ConversationStore } from "../conversation/store.js";
import type { Policy } from "../gate/policy.js";
import type { HostKey } from "../host/stamps.js";
import { StandInHost } from "../host/stand-in.js";
import { sha256Hex } from "../intent/canonical.js";

/** After this long with no call, a chat leaves memory. */
export const IDLE_MS = 8 * 3600 * 1000;
const MAX_OPEN = 100;
const MAX_ENDED = 10_000;

interface ConversationsOptions {
  key: HostKey;
  policy: () => Policy;
  store: ConversationStore | undefined;
}

/** The live gate's conversations. One that a client has named, a chat, is the same over any connection. */
export class Conversations {
  readonly #options: ConversationsOptions;
  /** By the digest of the chat's name. The one that was used last comes last. */
  readonly #open = new Map<string, { host: StandInHost; idle: NodeJS.Timeout }>();
  readonly #ended = new Set<string>();

  constructor(options: ConversationsOptions) {
    this.#options = options;
  }

  begin(chat?: string): Conversation {
    const { policy, store } = this.#options;
    const id = randomUUID();
    return new Conversation({ id, policy, eventsTo: store?.begin(id, this.#secrets, chat) });
  }

  hostFor(conversation: Conversation): StandInHost {
    const { key, policy } = this.#options;
    return new StandInHost({ key, policy, conversation });
  }

  /** Opens the chat if need be, and counts as a use of it. */
  ofChat(name: string): StandInHost {
    const chat = sha256Hex(name);
    const known = this.#open.get(chat);
    const host = known?.host ?? this.hostFor(this.#resume(chat));
    this.#open.delete(chat);
    clearTimeout(known?.idle);
    this.#open.set(chat, { host, idle: setTimeout(() => this.#end(chat), IDLE_MS).unref() });
    const [oldest] = this.#open.size > MAX_OPEN ? this.#open.keys() : [];
    if (oldest !== undefined) this.#end(oldest);
    return host;
  }

  get chats(): StandInHost[] {
    return Array.from(this.#open.values(), ({ host }) => host);
  }

  readonly #secrets = () => this.#options.policy().secrets;

  #resume(chat: string): Conversation {
    const { policy, store } = this.#options;
    const id = store?.conversationOf(chat);
    const past = id === undefined ? undefined : store?.read(id, this.#secrets);
    if (id !== undefined && past) {
      const resumed = new Conversation({ id, policy, past, eventsTo: store?.goOn(id, this.#secrets) });
      resumed.add({ type: "resumed" });
      return resumed;
    }
    const fresh = this.begin(chat);
    // The model still has what it read in this chat, so starting with no memory must not look like a clean slate.
    if (id !== undefined || this.#ended.has(chat)) fresh.add({ type: "forgot" });
    return fresh;
  }

  #end(chat: string): void {
    clearTimeout(this.#open.get(chat)?.idle);
    this.#open.delete(chat);
    this.#ended.add(chat);
    const [oldest] = this.#ended.size > MAX_ENDED ? this.#ended : [];
    if (oldest !== undefined) this.#ended.delete(oldest);
  }
}
