import type { Extent } from "../../audit/reader.js";
import type { CallRecord } from "../../gate/record.js";
import { rowOf } from "../../gate/row.js";
import type { HistoryEntry } from "./protocol.js";

export function historyEntryOf(record: CallRecord, extent?: Extent): HistoryEntry {
  return { row: rowOf(record), kept: extent ?? record };
}
