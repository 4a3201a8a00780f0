import { setFlagsFromString } from "node:v8";

/** For a process that is left on all day. By default V8 lets a heap grow to several times what it holds. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=15");
  setFlagsFromString("--semi-space-growth-factor=1");
  // An audit line is too long for the default pool, so each would be an allocation for the collector to free.
  Buffer.poolSize = 256 * 1024;
}
