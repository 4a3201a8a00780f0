// Finds the conversation of an agent's session: in memory, in the store, or anew.
import { randomUUID } from "node:crypto";
import { Conversation } from "../../conversation/conversation.js";
import type { EventStore } from "../../history/event-store.js";
import type { Session } from "../hooks/payload.js";
import { HookedConversation, type Surroundings } from "./hooked-conversation.js";
import { eventStoreOf, loggedConversations } from "./stored.js";

const MAX_OPEN = 30;

export class HookedConversations {
  readonly #around: Surroundings;
  readonly #store: EventStore;
  /** By id. The one that was used last comes last. */
  readonly #open = new Map<string, HookedConversation>();
  readonly #idsBySession = new Map<string, string>();

  constructor(around: Surroundings) {
    this.#around = around;
    this.#store = eventStoreOf(around.project);
  }

  get open(): HookedConversation[] {
    return [...this.#open.values()];
  }

  /** A subagent shares its parent's: it is told what the parent has read, and the parent what it has. */
  async of({ session, parent, transcript }: Session): Promise<HookedConversation> {
    const id = this.#idOf(session);
    if (id === undefined && parent !== undefined) return this.join(session, await this.of({ session: parent }));
    const known = id === undefined ? undefined : await this.withId(id);
    if (known) return known;

    const fresh = randomUUID();
    const conversation = new Conversation({
      id: fresh,
      policy: this.#around.policy,
      eventsTo: this.#store.begin(fresh, this.#secrets, session),
    });
    // The model still has what it read, so starting with no memory must not look like a clean slate.
    if (id !== undefined) conversation.add({ type: "forgot" });
    const begun = await this.#keep(conversation);
    this.#idsBySession.set(session, fresh);
    if (transcript !== undefined) await begun.catchUp(transcript);
    return begun;
  }

  /** The conversation whose model wrote this message, if one did. */
  authorOf(message: string): HookedConversation | undefined {
    return this.open.findLast(({ calls }) => calls.wrotePrompt(message));
  }

  /** Makes a session that is new a part of another's conversation. */
  join(session: string, conversation: HookedConversation): HookedConversation {
    if (this.#idOf(session) === undefined) {
      this.#idsBySession.set(session, conversation.id);
      this.#store.name(conversation.id, session);
    }
    return conversation;
  }

  /** Undefined if its events have expired, or cannot be read. */
  async withId(id: string): Promise<HookedConversation | undefined> {
    const open = this.#open.get(id);
    if (open) {
      this.#open.delete(id);
      this.#open.set(id, open);
      return open;
    }
    const past = this.#store.read(id, this.#secrets);
    const { policy } = this.#around;
    return past && this.#keep(new Conversation({ id, policy, past, eventsTo: this.#store.goOn(id, this.#secrets) }));
  }

  async openAllSince(time: number): Promise<void> {
    const recent = (await loggedConversations(this.#around.project)).filter(({ modifiedAt }) => modifiedAt >= time);
    for (const { id } of recent.slice(0, MAX_OPEN).toReversed()) await this.withId(id);
  }

  /** So that it is read from the store when it is next needed. */
  close(id: string): void {
    this.#open.get(id)?.close();
    this.#open.delete(id);
  }

  readonly #secrets = () => this.#around.policy().secrets;

  #idOf(session: string): string | undefined {
    return this.#idsBySession.get(session) ?? this.#store.conversationOf(session);
  }

  async #keep(conversation: Conversation): Promise<HookedConversation> {
    const hooked = new HookedConversation(this.#around, conversation);
    await hooked.openLog();
    this.#open.set(hooked.id, hooked);
    const [oldest] = this.#open.size > MAX_OPEN ? this.#open.keys() : [];
    if (oldest !== undefined) this.close(oldest);
    return hooked;
  }
}
