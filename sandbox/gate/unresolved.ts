import type { Intent } from "../intent/intent.js";
import type { CallRecord } from "../record/record.js";
import { subjectOf } from "./approvals.js";

const SWEEP_ABOVE = 1000;

export type UnresolvedRecord = CallRecord & { intent: Intent };

/** Calls whose outcome is unknown. Sending one again could do it twice, so identical calls are held back. */
export class UnresolvedCalls {
  readonly #byId = new Map<string, { record: UnresolvedRecord; heldUntil: number }>();
  readonly #idsBySubject = new Map<string, Set<string>>();
  readonly #now: () => number;
  readonly #holdsLapse: boolean;

  /** Where no person can end a hold, it has to lapse by itself. */
  constructor(now: () => number, { holdsLapse }: { holdsLapse: boolean }) {
    this.#now = now;
    this.#holdsLapse = holdsLapse;
  }

  /** For a call whose answer was lost just now. A slow tool outlives its intent, so the hold gets an intent's lifetime from here. */
  lost(record: CallRecord): void {
    const { intent } = record;
    if (intent) this.update(record, this.#now() + Date.parse(intent.expires_at) - Date.parse(intent.captured_at));
  }

  /** Takes in the current record of a call: it stays here for as long as its outcome is open. */
  update(record: CallRecord, lapsesAt = this.#byId.get(record.id)?.heldUntil): void {
    const { intent, reconciliation } = record;
    if (!intent || record.executed !== null) return;
    if (reconciliation !== null && reconciliation !== "unknown") return this.#forget({ ...record, intent });

    if (this.#byId.size > SWEEP_ABOVE) {
      for (const held of this.#byId.values()) if (held.heldUntil <= this.#now()) this.#forget(held.record);
    }
    const subject = subjectOf(intent);
    const heldUntil = this.#holdsLapse ? (lapsesAt ?? Date.parse(intent.expires_at)) : Infinity;
    this.#byId.set(record.id, { record: { ...record, intent }, heldUntil });
    this.#idsBySubject.set(subject, (this.#idsBySubject.get(subject) ?? new Set<string>()).add(record.id));
  }

  get(callId: string): UnresolvedRecord | undefined {
    return this.#byId.get(callId)?.record;
  }

  holdsBack(intent: Intent): boolean {
    const ids = this.#byId.size > 0 ? this.#idsBySubject.get(subjectOf(intent)) : undefined;
    return [...(ids ?? [])].some((id) => (this.#byId.get(id)?.heldUntil ?? 0) > this.#now());
  }

  #forget({ id, intent }: UnresolvedRecord): void {
    const subject = subjectOf(intent);
    const ids = this.#idsBySubject.get(subject);
    this.#byId.delete(id);
    ids?.delete(id);
    if (ids?.size === 0) this.#idsBySubject.delete(subject);
  }
}
