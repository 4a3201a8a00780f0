import type { Secrets } from "../record/secrets.js";
import type { ConversationEvent, EventSink } from "./events.js";

/** Those of the configuration that a conversation runs under. They are kept out of what is stored. */
export type SecretsNow = () => Secrets | undefined;

/** Where conversations outlast their process. */
export interface ConversationStore {
  /** `chat` is the client's own name for it, by which it can be found again. */
  begin(id: string, secrets: SecretsNow, chat?: string): EventSink;
  goOn(id: string, secrets: SecretsNow): EventSink;
  /** Undefined unless they can all be read, as they were. */
  read(id: string, secrets: SecretsNow): ConversationEvent[] | undefined;
  conversationOf(chat: string): string | undefined;
}
