// Reads an audit log as the product does, since a short line holds only part of its record in plain.
import { readFileSync } from "node:fs";
import { LineRecords, parseLine } from "../../sandbox/audit/line-records.js";

/** The full record of each finished line. */
export function recordsOf(text: string): any[] {
  const records = new LineRecords();
  return text
    .split("\n")
    .slice(0, -1)
    .flatMap((line) => records.take(parseLine(Buffer.from(line)), { offset: 0, length: 0 })?.record ?? []);
}

/** The last record of each call. */
export function currentRecordsIn(...files: string[]): any[] {
  const records = files.flatMap((file) => recordsOf(readFileSync(file, "utf8")));
  return [...new Map(records.map((record) => [record.id, record])).values()];
}

/** A file's text and all that it unpacks to, for a test that something is not in it. */
export function allTextIn(file: string): string {
  const text = readFileSync(file, "utf8");
  return [text, ...recordsOf(text).map((record) => JSON.stringify(record))].join("\n");
}
