import type { Extent } from "../audit/line-records.js";
import type { CallRecord } from "../record/record.js";
import { rowOf } from "../record/row.js";
import type { HistoryEntry } from "./protocol.js";

/** `unverified`: the chain is broken at this line, or before it. */
export type ReadExtent = Extent & { unverified?: boolean };

export function historyEntryOf(record: CallRecord, extent?: ReadExtent, unverified = extent?.unverified): HistoryEntry {
  return { row: { ...rowOf(record), ...(unverified && { unverified }) }, kept: extent ?? record };
}
