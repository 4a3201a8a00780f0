// How far a log has been read, and what was unsettled by then. It only saves time: without it, the log is read.
import { closeSync, constants, fstatSync, ftruncateSync, openSync, readFileSync, writeSync } from "node:fs";
import * as z from "zod";
import { sha256Hex } from "../intent/canonical.js";
import type { CallRecord } from "../record/record.js";
import { isJsonObject } from "../util/json.js";
import { parseLine } from "./line-records.js";
import { bytesAt } from "./parts.js";
import { type Position, positionSchema } from "./reader.js";

const VERSION = 1;

const checkpointSchema = z.object({
  version: z.literal(VERSION),
  position: positionSchema,
  /** Checked by whoever takes them, since most are settled by the next line. */
  unsettled: z.array(z.custom<CallRecord>(isJsonObject)),
});
type Checkpoint = Omit<z.infer<typeof checkpointSchema>, "version">;

export function checkpointFile(file: string): string {
  return `${file}.checkpoint`;
}

/** Gives its length. It is written in place, since replacing a file makes some file systems wait for the disk. */
export function writeCheckpoint(file: string, checkpoint: Checkpoint): number {
  const json = JSON.stringify({ version: VERSION, ...checkpoint });
  try {
    const descriptor = openSync(checkpointFile(file), constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      ftruncateSync(descriptor, writeSync(descriptor, `${json}\n${sha256Hex(json)}\n`));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    // The next start reads more of the log.
  }
  return json.length;
}

/** Undefined unless it is whole, and the log still has the line that it ended on. */
export function readCheckpoint(file: string, log: number): Checkpoint | undefined {
  try {
    const [json = "", digest] = readFileSync(checkpointFile(file), "utf8").split("\n");
    if (sha256Hex(json) !== digest) return undefined;
    const checkpoint = checkpointSchema.parse(JSON.parse(json), { jitless: true });
    return fits(checkpoint.position, log) ? checkpoint : undefined;
  } catch {
    return undefined;
  }
}

function fits({ size, headAt, head }: Position, log: number): boolean {
  if (size > fstatSync(log).size) return false;
  const line = bytesAt(log, headAt, size - headAt);
  return line.at(-1) === 0x0a && parseLine(line)?.["event_hash"] === head;
}
