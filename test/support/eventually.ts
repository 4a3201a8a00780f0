import { setTimeout as sleep } from "node:timers/promises";

/** How long a test waits for what should come. Tests share the cores, so a step may take many times its usual time. */
export const PATIENCE_MS = 60_000;

/** Repeats a check until it stops throwing. When time is up, its last error is the failure. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = PATIENCE_MS): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}
