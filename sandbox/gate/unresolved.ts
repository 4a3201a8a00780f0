import type { Intent } from "../intent/intent.js";
import { subjectOf } from "./approvals.js";
import type { CallRecord } from "./record.js";

export type UnresolvedRecord = CallRecord & { intent: Intent };

/** Calls whose outcome is unknown. Sending one again could do it twice, so identical calls are held back. */
export class UnresolvedCalls {
  readonly #byId = new Map<string, UnresolvedRecord>();
  readonly #idsBySubject = new Map<string, Set<string>>();

  /** Takes in the current record of a call: it stays here for as long as its outcome is open. */
  update(record: CallRecord): void {
    const { intent } = record;
    if (!intent || record.executed !== null) return;
    const subject = subjectOf(intent);
    const ids = this.#idsBySubject.get(subject) ?? new Set();
    if (record.reconciliation === null || record.reconciliation === "unknown") {
      this.#byId.set(record.id, { ...record, intent });
      this.#idsBySubject.set(subject, ids.add(record.id));
      return;
    }
    this.#byId.delete(record.id);
    ids.delete(record.id);
    if (ids.size === 0) this.#idsBySubject.delete(subject);
  }

  get(callId: string): UnresolvedRecord | undefined {
    return this.#byId.get(callId);
  }

  identicalTo(intent: Intent): UnresolvedRecord[] {
    if (this.#byId.size === 0) return [];
    return [...(this.#idsBySubject.get(subjectOf(intent)) ?? [])].flatMap((id) => this.#byId.get(id) ?? []);
  }
}
