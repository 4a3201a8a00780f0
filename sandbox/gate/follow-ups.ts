// What can still happen to a call after its answer: a retry, a person's approval, a reconciliation, a release.
import type { ConversationEvent, EventOf, EventSink } from "../conversation/events.js";
import { type Ledger, repeatKeyOf, subjectOf } from "../conversation/ledger.js";
import { holdsConcealed } from "../record/concealed.js";
import { isUnresolved } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";
import type { RecordWriter } from "../record/record-writer.js";
import { keepLatest } from "../util/keep-latest.js";
import { isoTime } from "../util/time.js";
import { APPROVAL_LIFETIME_MS } from "./checks/approval.js";
import type { Tool } from "./tool.js";

const REMEMBERED_DENIALS = 500;
const REMEMBERED_LOST_READS = 1000;

const RECONCILED = {
  completed: "Reconciled: the answer was lost, but the provider did carry the call out.",
  not_executed: "Reconciled: the provider never carried the call out. Another attempt needs a new decision.",
  unknown: "Outcome still unknown: the provider cannot say whether it carried the call out.",
};

export interface EndedCall {
  record: CallRecord;
  /** Its conversation's. */
  eventsTo: EventSink | undefined;
}

export class FollowUps {
  readonly #ledger: Ledger;
  readonly #writer: RecordWriter;
  readonly #idsByRetryHandle = new Map<string, string>();
  /** Denials that a person could approve. */
  readonly #escalated = new Map<string, EndedCall>();
  readonly #lostWrites = new Map<string, EndedCall>();
  /** These hold nothing back, so the oldest can go. */
  readonly #lostReads = new Map<string, EndedCall>();

  constructor(ledger: Ledger, writer: RecordWriter) {
    this.#ledger = ledger;
    this.#writer = writer;
  }

  /** Takes in a call's current record. An unknown outcome holds identical calls back until a person ends it. */
  keep(call: EndedCall, { readOnly }: { readOnly: boolean }): void {
    const { id, denial, approval } = call.record;
    if (denial) keepLatest(this.#idsByRetryHandle, denial.retryHandle, id, REMEMBERED_DENIALS);
    if (denial && approval?.state === "open") keepLatest(this.#escalated, id, call, REMEMBERED_DENIALS);
    if (!isUnresolved(call.record)) return;
    if (readOnly) return keepLatest(this.#lostReads, id, call, REMEMBERED_LOST_READS);
    this.#lostWrites.set(id, call);
    this.#tell(call, { type: "lost", id, repeatKey: repeatKeyOf(call.record) });
  }

  /** Takes in an unknown outcome that another gate had, or its end. Its conversation has been told already. */
  restore(call: EndedCall): void {
    const { id } = call.record;
    if (isUnresolved(call.record)) {
      this.#lostWrites.set(id, call);
      this.#ledger.take({ type: "lost", id, repeatKey: repeatKeyOf(call.record) });
    } else if (this.#lostWrites.delete(id)) this.#ledger.take({ type: "released", id });
  }

  /** Its conversation has been told already. */
  restoreApproval(call: EndedCall): void {
    const { id, intent, approval } = call.record;
    if (!intent || approval?.id !== id || (approval.state !== "open" && approval.state !== "granted")) return;
    keepLatest(this.#escalated, id, call, REMEMBERED_DENIALS);
    if (approval.state === "granted")
      this.#ledger.take({
        type: "approved",
        id,
        subject: subjectOf(intent),
        retryUntil: Date.parse(approval.expiresAt),
      });
  }

  approvable(now: number): CallRecord[] {
    return Array.from(this.#escalated.values(), ({ record }) => record)
      .filter(({ approval }) => approval?.state === "open" && Date.parse(approval.expiresAt) > now)
      .toSorted((a, b) => a.at.localeCompare(b.at));
  }

  deniedUnder(retryHandle: string | undefined): string | null {
    return this.#idsByRetryHandle.get(retryHandle ?? "") ?? null;
  }

  /** Whether this hold or approval is among the events that went to `eventsTo`. */
  wasToldTo(eventsTo: EventSink, { type, id }: EventOf<"lost" | "approved">): boolean {
    return (type === "lost" ? this.#lostWrites : this.#escalated).get(id)?.eventsTo === eventsTo;
  }

  answer(id: string, approved: boolean, now: number): boolean {
    const call = this.#escalated.get(id);
    const { intent, approval } = call?.record ?? {};
    if (!call || !intent || approval?.state !== "open" || Date.parse(approval.expiresAt) <= now) return false;

    if (!approved) {
      this.#tell(call, { type: "rejected", id, waiting: false });
      return this.#revise(call, {
        approval: { ...approval, state: "rejected" },
        summary: "A person rejected this call.",
      });
    }
    const retryUntil = now + APPROVAL_LIFETIME_MS;
    this.#tell(call, { type: "approved", id, subject: subjectOf(intent), retryUntil });
    return this.#revise(call, {
      approval: { id, state: "granted", expiresAt: isoTime(retryUntil) },
      summary: "A person approved this call after it was denied. One identical retry may run.",
    });
  }

  /** A retry takes the approval that was given to this denied call. */
  useApproval(approval: NonNullable<CallRecord["approval"]>): void {
    const call = this.#escalated.get(approval.id);
    this.#tell(call, { type: "used", id: approval.id });
    const summary = "Denied at first. A person then approved it, and a retry has used that approval.";
    if (call) this.#revise(call, { approval, summary });
  }

  async reconcile(id: string, toolNamed: (name: string) => Tool | undefined): Promise<boolean> {
    const call = this.#lost(id);
    if (!call) return false;
    const key = call.record.intent?.context.idempotency_key;
    // An older log may hold the key concealed, and a provider knows nothing of that text.
    const lookUp = async () =>
      key && !holdsConcealed(key) ? toolNamed(call.record.tool)?.reconcile?.(key) : undefined;
    const answer = await lookUp().catch(() => undefined);
    // A person may have released it while the provider was being asked.
    if (!this.#lost(id)) return false;
    // A user's own tool may answer anything, and only a clear answer lifts the hold.
    const found = answer === "completed" || answer === "not_executed" ? answer : "unknown";
    this.#tell(call, { type: "reconciled", id, found });
    return this.#revise(call, { reconciliation: found, summary: RECONCILED[found] });
  }

  release(id: string): boolean {
    const call = this.#lost(id);
    if (!call) return false;
    this.#tell(call, { type: "released", id });
    const summary = "Outcome unknown. A person released the hold, so an identical call may run.";
    return this.#revise(call, { reconciliation: "released", summary });
  }

  #lost(id: string): EndedCall | undefined {
    return this.#lostWrites.get(id) ?? this.#lostReads.get(id);
  }

  #tell(call: EndedCall | undefined, event: ConversationEvent): void {
    this.#ledger.take(event);
    call?.eventsTo?.(event);
  }

  #revise(call: EndedCall, change: Partial<CallRecord>): true {
    const record = (call.record = Object.freeze({ ...call.record, pending: false, auditError: null, ...change }));
    if (!isUnresolved(record)) for (const lost of [this.#lostWrites, this.#lostReads]) lost.delete(record.id);
    this.#writer.write(record);
    return true;
  }
}
