import type { AuditLogOptions } from "../audit/log.js";

/** How calls are logged, and how long they are kept. Without `keepDays`, each store has its own default. */
export interface History extends AuditLogOptions {
  lines: "short" | "full";
  rotateMegabytes: number;
}

export const DEFAULT_HISTORY: History = { lines: "short", rotateMegabytes: 64 };
