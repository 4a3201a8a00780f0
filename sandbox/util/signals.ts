import { setTimeout as sleep } from "node:timers/promises";

/** How long calls that are under way get to finish once the gate is told to stop. */
const GRACE_MS = 2000;

/** A signal's reason when it is the gate that ends a call, and the client still wants an answer. */
export class GateStopping extends Error {
  constructor() {
    super("The gate was stopped.");
  }
}

/** Work that ignores the signal must not keep its call pending for ever. */
export function untilAborted<Value>(
  work: Value | Promise<Value>,
  signal: AbortSignal | undefined,
): Value | Promise<Value> {
  if (!signal || !(work instanceof Promise)) return work;
  return new Promise((resolve, reject) => {
    const cancel = (): void =>
      reject(signal.reason instanceof GateStopping ? signal.reason : new Error("The client cancelled the call."));
    signal.addEventListener("abort", cancel, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", cancel));
    if (signal.aborted) cancel();
  });
}

/** Gives the work a signal of its own, which follows `outer` only for as long as the work lasts. */
export async function withOwnSignal<Value>(
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Value>,
  own = new AbortController(),
): Promise<Value> {
  const follow = (): void => own.abort(outer?.reason);
  if (outer?.aborted) follow();
  outer?.addEventListener("abort", follow);
  return work(own.signal).finally(() => outer?.removeEventListener("abort", follow));
}

export async function withinGrace(work: Iterable<unknown>): Promise<void> {
  await Promise.race([Promise.allSettled(work), sleep(GRACE_MS, undefined, { ref: false })]);
}

/** Work that is under way, and has to have its end on record before the process may exit. */
export class OpenWork {
  readonly #open = new Map<AbortController, Promise<unknown>>();

  /** `outer` can end the work as well. */
  run<Value>(work: (signal: AbortSignal) => Promise<Value>, outer?: AbortSignal): Promise<Value> {
    const own = new AbortController();
    const done = withOwnSignal(outer, work, own).finally(() => this.#open.delete(own));
    this.#open.set(own, done);
    return done;
  }

  async stop(): Promise<void> {
    await withinGrace(this.#open.values());
    for (const own of this.#open.keys()) own.abort(new GateStopping());
    await withinGrace(this.#open.values());
  }
}
