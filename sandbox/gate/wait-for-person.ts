import type { CallRecord } from "../record/record.js";
import type { CallRequest } from "./request.js";

/** Below the minute after which most clients give up. */
export const WAIT_MS = 45_000;

interface Wait {
  waitMs: number;
  signal: AbortSignal | undefined;
  /** Writes the call as pending, so that a person can see it. */
  show: () => CallRecord;
  /** Asks somewhere else than in the panel. */
  ask: CallRequest["askPerson"];
}

/** Calls that wait for a person's answer. */
export class WaitingCalls {
  readonly #answerers = new Map<string, (approved: boolean | undefined) => void>();

  /** Resolves with the answer, or with undefined if none comes in time or the client gives up. */
  async wait(callId: string, { waitMs, signal, show, ask }: Wait): Promise<boolean | undefined> {
    const answer = new Promise<boolean | undefined>((resolve) => this.#answerers.set(callId, resolve));
    const giveUp = (): void => void this.answer(callId, undefined);
    const over = new AbortController();
    const timer = setTimeout(giveUp, waitMs);
    signal?.addEventListener("abort", giveUp);
    try {
      const record = show();
      if (signal?.aborted) giveUp();
      else ask?.(record, over.signal).then((approved) => this.answer(callId, approved), giveUp);
      return await answer;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      over.abort();
    }
  }

  /** False if that call is not waiting. */
  answer(callId: string, approved: boolean | undefined): boolean {
    this.#answerers.get(callId)?.(approved);
    return this.#answerers.delete(callId);
  }
}
