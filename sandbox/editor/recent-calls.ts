import type { Config } from "../config/config.js";
import type { ConversationStore } from "../conversation/store.js";
import { byConversation } from "../history/from-records.js";
import { type Past, pastOf } from "../history/past.js";
import { type VerdictChanges, verdictChanges } from "../history/verdict-changes.js";
import type { CallRecord } from "../record/record.js";

const MAX_RECENT_CALLS = 2000;
const MAX_RECENT_BYTES = 16 * 1024 * 1024;

/** The latest calls, whose verdicts are compared after a reload. */
export class RecentCalls {
  readonly #kept = new Map<string, { record: CallRecord; bytes: number }>();
  /** For each conversation with a kept call: how many it has, and whether an earlier one was dropped. */
  readonly #conversations = new Map<string, { kept: number; cutOff: boolean }>();
  readonly #cutShort = new Set<string>();
  #lastEmptied: string | undefined;
  #bytes = 0;
  /** Told of each call that a tool has answered. */
  onAnswered: ((record: CallRecord) => void) | undefined;

  get records(): CallRecord[] {
    return Array.from(this.#kept.values(), ({ record }) => record);
  }

  add(record: CallRecord, bytes: number): void {
    const known = this.#kept.get(record.id);
    this.#bytes += bytes - (known?.bytes ?? 0);
    this.#kept.set(record.id, { record, bytes });
    if (record.executed === true) this.onAnswered?.(record);
    if (known) return;
    const { id } = record.conversation;
    const conversation = this.#conversations.get(id) ?? { kept: 0, cutOff: id === this.#lastEmptied };
    this.#conversations.set(id, { ...conversation, kept: conversation.kept + 1 });
    for (const oldest of this.#kept.values()) {
      if (this.#kept.size <= MAX_RECENT_CALLS && this.#bytes <= MAX_RECENT_BYTES) break;
      this.#drop(oldest);
    }
  }

  /** For a replay that was stopped before its end. */
  markCutShort(conversationId: string): void {
    this.#cutShort.add(conversationId);
  }

  clear(): void {
    this.#kept.clear();
    this.#conversations.clear();
    this.#cutShort.clear();
    this.#bytes = 0;
  }

  /** The latest first. */
  *pasts(store: ConversationStore, config: Config, isWanted: (last: CallRecord) => boolean): Generator<Past> {
    for (const records of this.#counted().toReversed()) {
      const cutOff = this.#conversations.get(records.at(-1)!.conversation.id)?.cutOff;
      if (isWanted(records.at(-1)!)) yield pastOf(records, store, config, { cutOff });
    }
  }

  verdictChanges(store: ConversationStore, configOf: (file: string | undefined) => Config | undefined): VerdictChanges {
    const found = this.#counted().flatMap((records) => {
      const { id, config: file } = records.at(-1)!.conversation;
      const config = configOf(file);
      const cutOff = this.#conversations.get(id)?.cutOff;
      return config ? verdictChanges(pastOf(records, store, config, { cutOff }), config) : [];
    });
    return {
      judged: found.reduce((sum, { judged }) => sum + judged, 0),
      skipped: found.reduce((sum, { skipped }) => sum + skipped, 0),
      changes: found.flatMap(({ changes }) => changes),
    };
  }

  /** By conversation. Of a scenario that was played several times, only the last replay counts, unless that was cut short. */
  #counted(): CallRecord[][] {
    const latest = new Map<string, CallRecord[]>();
    for (const records of byConversation(this.records)) {
      const { id, scenario, resends } = records[0]!.conversation;
      const key = resends === undefined ? (scenario ?? id) : id;
      if (!this.#cutShort.has(id) || !latest.has(key)) latest.set(key, records);
    }
    return [...latest.values()];
  }

  #drop({ record: { id, conversation }, bytes }: { record: CallRecord; bytes: number }): void {
    this.#kept.delete(id);
    this.#bytes -= bytes;
    const kept = (this.#conversations.get(conversation.id)?.kept ?? 1) - 1;
    if (kept > 0) this.#conversations.set(conversation.id, { kept, cutOff: true });
    else this.#conversations.delete((this.#lastEmptied = conversation.id));
  }
}
