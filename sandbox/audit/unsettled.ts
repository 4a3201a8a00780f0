import { closeSync, fstatSync, openSync } from "node:fs";
import type { CallRecord } from "../record/record.js";
import { readCheckpoint } from "./checkpoint.js";
import { latestFileOf } from "./parts.js";
import { AuditReader, type OnRecord } from "./reader.js";

/** The last record of each call that has no outcome. The current file has them all, since a rotation repeats them. */
export async function readUnsettled(
  file: string,
  { fromCheckpoint, onRecord }: { fromCheckpoint: boolean; onRecord?: OnRecord | undefined },
): Promise<{ reader: AuditReader; unsettled: CallRecord[] }> {
  const latest = latestFileOf(file);
  const descriptor = openSync(latest, "r");
  const checkpoint = fromCheckpoint ? readCheckpoint(file, descriptor) : undefined;
  const { size } = fstatSync(descriptor);
  closeSync(descriptor);

  const reader = new AuditReader(latest, checkpoint?.position);
  const unsettled = new Map(checkpoint?.unsettled.map((record) => [record.id, record]));
  if (size > reader.offset)
    await reader.read((record, extent) => {
      if (record.executed === null) unsettled.set(record.id, record);
      else unsettled.delete(record.id);
      onRecord?.(record, extent);
    });
  return { reader, unsettled: [...unsettled.values()].filter(({ executed }) => executed === null) };
}
