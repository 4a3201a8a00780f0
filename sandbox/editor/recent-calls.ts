import type { Config } from "../config/config.js";
import { byConversation } from "../history/from-records.js";
import { rejudge } from "../history/rejudge.js";
import type { VerdictChange } from "../history/verdict-change.js";
import type { CallRecord } from "../record/record.js";
import type { Tools } from "../runtime/tools.js";

const MAX_RECENT_CALLS = 2000;
const MAX_RECENT_BYTES = 16 * 1024 * 1024;

export type GateFor = (file: string | undefined) => { config: Config; tools: Tools } | undefined;

/** The latest calls, kept whole so that they can be judged again after a reload. */
export class RecentCalls {
  readonly #kept = new Map<string, { record: CallRecord; bytes: number }>();
  /** For each conversation with a kept call: how many it has, and whether an earlier one was dropped. */
  readonly #conversations = new Map<string, { kept: number; cutOff: boolean }>();
  #lastEmptied: string | undefined;
  #bytes = 0;

  add(record: CallRecord, bytes: number): void {
    const known = this.#kept.get(record.id);
    this.#bytes += bytes - (known?.bytes ?? 0);
    this.#kept.set(record.id, { record, bytes });
    if (known) return;
    const { id } = record.conversation;
    const conversation = this.#conversations.get(id) ?? { kept: 0, cutOff: id === this.#lastEmptied };
    this.#conversations.set(id, { ...conversation, kept: conversation.kept + 1 });
    for (const oldest of this.#kept.values()) {
      if (this.#kept.size <= MAX_RECENT_CALLS && this.#bytes <= MAX_RECENT_BYTES) break;
      this.#drop(oldest);
    }
  }

  clear(): void {
    this.#kept.clear();
    this.#conversations.clear();
    this.#bytes = 0;
  }

  /** Of a scenario that was played several times, only the last replay counts. */
  verdictChanges(gateFor: GateFor): { judged: number; changes: VerdictChange[] } {
    const latest = new Map<string, CallRecord[]>();
    for (const records of byConversation(Array.from(this.#kept.values(), ({ record }) => record))) {
      const { id, scenario, resends } = records[0]!.conversation;
      latest.set(resends === undefined ? (scenario ?? id) : id, records);
    }
    let judged = 0;
    const changes = [...latest.values()].flatMap((records) => {
      const { conversation, stampedBy } = records[0]!;
      const gate = gateFor(conversation.config);
      if (!gate) return [];
      judged += records.length;
      const hostWasOurs = conversation.kind === "replay" || stampedBy === "stand-in";
      const complete = hostWasOurs && !conversation.resends && !this.#conversations.get(conversation.id)?.cutOff;
      return rejudge({ records, complete }, gate.config, gate.tools);
    });
    return { judged, changes };
  }

  #drop({ record: { id, conversation }, bytes }: { record: CallRecord; bytes: number }): void {
    this.#kept.delete(id);
    this.#bytes -= bytes;
    const kept = (this.#conversations.get(conversation.id)?.kept ?? 1) - 1;
    if (kept > 0) this.#conversations.set(conversation.id, { kept, cutOff: true });
    else this.#conversations.delete((this.#lastEmptied = conversation.id));
  }
}
