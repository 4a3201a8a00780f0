import type { Config } from "../config/config.js";
import { DEMO_CONFIG } from "../config/locate.js";
import { pathsInResult } from "../config/result-paths.js";
import { outcomeOf } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";
import type { Payload } from "./protocol.js";

const RESULTS_PER_TOOL = 20;

const pathsByRecord = new WeakMap<CallRecord, string[]>();

/** What the editor holds `returns` against. Sorted, so that more results of the same shape change nothing. */
export function recentResultPaths(config: Config, records: readonly CallRecord[]): Payload<"config">["resultPaths"] {
  const answered = records.filter(({ executed, conversation }) => executed && conversation.config === config.file);
  return [...config.bindings.values()].flatMap(({ tool, returns, at }) => {
    if (returns.length === 0 || at?.file === DEMO_CONFIG) return [];
    const latest = answered.filter((record) => record.tool === tool).slice(-RESULTS_PER_TOOL);
    return latest.length === 0 ? [] : [[tool, [...new Set(latest.flatMap(pathsOf))].toSorted()]];
  });
}

function pathsOf(record: CallRecord): string[] {
  const result = outcomeOf(record);
  const paths = pathsByRecord.get(record) ?? (typeof result === "string" ? [] : pathsInResult(result));
  pathsByRecord.set(record, paths);
  return paths;
}
