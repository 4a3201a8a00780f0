import { jcs, sha256Hex } from "../intent/canonical.js";
import type { Intent } from "../intent/intent.js";
import type { CallRecord } from "../record/record.js";
import { ExpiringMap } from "../util/expiring-map.js";
import type { ConversationEvent, EventOf } from "./events.js";

/** What an approval is bound to: actor, tool, target and arguments digest. Identical calls share it. */
export function subjectOf({ actor, action, context }: Intent): string {
  return sha256Hex(jcs([actor, context["mcp_tool"], action.resource, context["mcp_arguments_digest"]]));
}

/** What makes two calls the same effect. The target is left out: a log may conceal it, and an edit may reword it. */
export function repeatKeyOf({ tool, argumentsDigest }: Pick<CallRecord, "tool" | "argumentsDigest">): string {
  return `${argumentsDigest} ${tool}`;
}

export interface Nonce {
  value: string;
  expiresAt: number;
}

/** All of a ledger that a decision may touch. */
export type LedgerView = Pick<
  Ledger,
  "hasSpent" | "isSpender" | "noncesForgottenUpTo" | "holdOn" | "answerTo" | "approvalFor"
>;

/** What was spent, approved and lost: a fold over the events of all the conversations behind one gate. */
export class Ledger {
  readonly #nonces: ExpiringMap<true>;
  readonly #spenders = new Set<string>();
  /** By the id of the call that the person looked at. */
  readonly #approvals = new Map<string, EventOf<"approved">>();
  /** Those given to calls that are waiting. */
  readonly #answers = new Map<string, EventOf<"approved" | "rejected">>();
  readonly #holds = new Map<string, EventOf<"lost">>();

  constructor(now: () => number) {
    this.#nonces = new ExpiringMap(now);
  }

  take(event: ConversationEvent): void {
    switch (event.type) {
      case "approved":
        return void (event.retryUntil === undefined ? this.#answers : this.#approvals).set(event.id, event);
      case "rejected":
        if (event.waiting) this.#answers.set(event.id, event);
        return;
      case "used":
        return void this.#approvals.delete(event.id);
      case "decided":
        // Dropped now, so that a clock that is set back cannot return what has expired.
        for (const { id, retryUntil = 0 } of this.#approvals.values())
          if (retryUntil <= event.at) this.#approvals.delete(id);
        this.#spenders.delete(event.id);
        return void this.#answers.delete(event.id);
      case "lost":
        return void this.#holds.set(event.id, event);
      case "reconciled":
        if (event.found !== "unknown") this.#holds.delete(event.id);
        return;
      case "released":
        return void this.#holds.delete(event.id);
    }
  }

  /** No event holds a nonce: stamps are made afresh whenever a conversation is judged. */
  spend(nonce: Nonce | undefined, callId: string): void {
    if (!nonce) return;
    this.#nonces.set(nonce.value, true, nonce.expiresAt);
    this.#spenders.add(callId);
  }

  /** For a call that goes on from an earlier one, and carries its attestation. */
  lendNonceTo(callId: string): void {
    this.#spenders.add(callId);
  }

  /** A call that is decided again after a wait has spent its own nonce, which is no replay. */
  isSpender(callId: string): boolean {
    return this.#spenders.has(callId);
  }

  hasSpent(nonce: string): boolean {
    return this.#nonces.get(nonce) === true;
  }

  get noncesInMemory(): number {
    return this.#nonces.size;
  }

  get noncesForgottenUpTo(): number {
    return this.#nonces.forgottenUpTo;
  }

  holdOn(repeatKey: string): EventOf<"lost"> | undefined {
    for (const hold of this.#holds.values()) if (hold.repeatKey === repeatKey) return hold;
    return undefined;
  }

  answerTo(callId: string): EventOf<"approved" | "rejected"> | undefined {
    return this.#answers.get(callId);
  }

  /** The oldest that a retry can still use. */
  approvalFor(subject: string, now: number): EventOf<"approved"> | undefined {
    for (const approval of this.#approvals.values())
      if (approval.subject === subject && (approval.retryUntil ?? 0) > now) return approval;
    return undefined;
  }
}
