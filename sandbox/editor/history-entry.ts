import type { Extent } from "../audit/line-records.js";
import type { CallRecord } from "../record/record.js";
import { rowOf } from "../record/row.js";
import type { HistoryEntry } from "./protocol.js";

export function historyEntryOf(record: CallRecord, extent?: Extent): HistoryEntry {
  return { row: rowOf(record), kept: extent ?? record };
}
