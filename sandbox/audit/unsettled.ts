import { closeSync, fstatSync, openSync } from "node:fs";
import type { CallRecord } from "../record/record.js";
import { isJsonObject } from "../util/json.js";
import { readCheckpoint } from "./checkpoint.js";
import { LineRecords } from "./line-records.js";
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
  // Nearly every call is settled a line later, so only those that are left at the end are unpacked.
  const linesById = new Map<unknown, Record<string, unknown>[]>(
    checkpoint?.unsettled.map((record) => [record.id, [{ record }]]),
  );
  reader.onEntry = (entry) => {
    const stored = entry["record"];
    if (!isJsonObject(stored)) return;
    const { id, executed } = stored;
    if (executed === null) linesById.set(id, [...(linesById.get(id) ?? []), entry]);
    else if (typeof executed === "boolean") linesById.delete(id);
  };
  if (size > reader.offset) await reader.read(onRecord);

  const records = new LineRecords();
  const unsettled = [...linesById.values()].flatMap((lines) =>
    lines.flatMap((entry) => records.take(entry, { offset: 0, length: 0 })?.record ?? []).slice(-1),
  );
  return { reader, unsettled: unsettled.filter(({ executed }) => executed === null) };
}
