import type { Extent } from "../../audit/reader.js";
import type { CallRecord } from "../../gate/record.js";
import { rowOf } from "../../gate/row.js";
import type { HistoryEntry } from "./protocol.js";

export function historyEntryOf(record: CallRecord, extent?: Extent): HistoryEntry {
  const row = rowOf(record);
  // A log sorts every object's keys, so only this list still has the binding's order.
  const { consequential } = record;
  const rank = (name: string): number =>
    consequential.includes(name) ? consequential.indexOf(name) : consequential.length;
  return { row: { ...row, origins: row.origins.toSorted(([a], [b]) => rank(a) - rank(b)) }, kept: extent ?? record };
}
