import { keepLatest } from "../util/keep-latest.js";
import type { CallRecord } from "./record.js";

const MAX_CONVERSATIONS = 1000;

/** Every record of a conversation repeats its warning, and a person should hear it once. */
export class Warnings {
  readonly #latest = new Map<string, string>();

  newIn({ conversation, warning }: CallRecord): string | undefined {
    if (warning === undefined || this.#latest.get(conversation.id) === warning) return undefined;
    keepLatest(this.#latest, conversation.id, warning, MAX_CONVERSATIONS);
    return warning;
  }
}
