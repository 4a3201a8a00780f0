import { jcs } from "../intent/canonical.js";
import type { Intent } from "../intent/intent.js";
import { ExpiringMap } from "../util/expiring-map.js";

/** How long a denied call can be approved, and how long that approval then lasts. */
export const APPROVAL_LIFETIME_MS = 300_000;

/** What an approval or a hold is bound to: actor, tool, target and arguments digest. Identical calls share it. */
export function subjectOf({ actor, action, context }: Intent): string {
  return jcs([actor, context["mcp_tool"], action.resource, context["mcp_arguments_digest"]]);
}

interface Granted {
  /** The call that the person looked at. */
  callId: string;
  expiresAt: number;
}

/** Approvals that a person has given and no call has used yet, and calls that wait for an answer. */
export class Approvals {
  readonly #granted: ExpiringMap<Granted[]>;
  readonly #waiting = new Map<string, (approved: boolean | undefined) => void>();
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
    this.#granted = new ExpiringMap(now);
  }

  grant(subject: string, callId: string): Granted {
    const granted = { callId, expiresAt: this.#now() + APPROVAL_LIFETIME_MS };
    this.#granted.set(subject, [...(this.#granted.get(subject) ?? []), granted], granted.expiresAt);
    return granted;
  }

  /** Uses up one approval for this subject. */
  take(subject: string): Granted | undefined {
    const granted = this.#granted.get(subject) ?? [];
    while (granted[0] && granted[0].expiresAt <= this.#now()) granted.shift();
    // Dropped now, so that a clock that is set back cannot return what was found expired.
    if (granted.length === 0) this.#granted.delete(subject);
    return granted.shift();
  }

  /** Resolves with the person's answer, or with undefined once `giveUp` fires. */
  wait(callId: string, giveUp: AbortSignal): Promise<boolean | undefined> {
    if (giveUp.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      this.#waiting.set(callId, resolve);
      giveUp.addEventListener("abort", () => this.answerWaiting(callId, undefined), { once: true });
    });
  }

  /** False if that call is not waiting. */
  answerWaiting(callId: string, approved: boolean | undefined): boolean {
    this.#waiting.get(callId)?.(approved);
    return this.#waiting.delete(callId);
  }
}
