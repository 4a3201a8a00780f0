// The files of a rotated log: calls.000001.jsonl and so on, and then calls.jsonl. Each but the first starts with a marker.
import {
  closeSync,
  existsSync,
  openSync,
  readSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import * as z from "zod";
import { MARKER_TYPE } from "./entry.js";
import { parseLine } from "./line-records.js";

export const DAY_MS = 24 * 3600 * 1000;
const MAX_MARKER_BYTES = 2048;

const markerSchema = z.object({
  event_type: z.literal(MARKER_TYPE),
  previous_hash: z.string(),
  record: z.object({ part: z.int().min(2) }),
});

export interface Marker {
  part: number;
  /** The head of the part before. */
  follows: string;
}

export function markerIn(entry: Record<string, unknown> | undefined): Marker | undefined {
  const marker = entry?.["event_type"] === MARKER_TYPE ? markerSchema.safeParse(entry).data : undefined;
  return marker && { part: marker.record.part, follows: marker.previous_hash };
}

export function bytesAt(descriptor: number, offset: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
}

/** The number that a file's marker gives it. */
export function partNumberIn(descriptor: number): number | undefined {
  const start = bytesAt(descriptor, 0, MAX_MARKER_BYTES);
  return markerIn(parseLine(start.subarray(0, start.indexOf("\n"))))?.part;
}

export function partNumberOf(file: string): number | undefined {
  try {
    const descriptor = openSync(file, "r");
    try {
      return partNumberIn(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return undefined;
  }
}

export function partFile(file: string, part: number): string {
  const ending = extname(file);
  return `${file.slice(0, file.length - ending.length)}.${String(part).padStart(6, "0")}${ending}`;
}

/** The rotated files, oldest first. A person's own calls.202603.jsonl is not one. */
export function partsOf(file: string, current = partNumberOf(file) ?? 1): { part: number; file: string }[] {
  const stem = basename(file, extname(file));
  return readdirSync(dirname(file))
    .flatMap((name) => {
      const part = Number.parseInt(name.slice(stem.length + 1), 10);
      const rotated = partFile(file, part);
      if (!(part > 0) || basename(rotated) !== name) return [];
      return part === 1 || part < current || partNumberOf(rotated) === part ? [{ part, file: rotated }] : [];
    })
    .toSorted((a, b) => a.part - b.part);
}

/** Where the next file is written, whole, before it takes the log's name. */
export function draftFile(file: string): string {
  return `${file}.rotating`;
}

/** The log's name with links resolved, even in the moment of a rotation when no file has it. */
export function realFileOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
}

/** The file with the latest lines: the draft, if a rotation stopped between its two renames. */
export function latestFileOf(file: string): string {
  const draft = draftFile(file);
  return !statSync(file, { throwIfNoEntry: false })?.size && partNumberOf(draft) !== undefined ? draft : file;
}

/** For the writer, after a crash: finishes a rotation that had moved the log, and takes back one that had not. */
export function settleRotation(file: string): void {
  if (latestFileOf(file) === file) rmSync(draftFile(file), { force: true });
  else renameSync(draftFile(file), file);
}

/** From the oldest on, so that those which stay have no gap. */
export function dropOldParts(file: string, keepDays: number): void {
  const current = partNumberOf(file) ?? 1;
  for (const rotated of partsOf(file, current)) {
    // The unresolved calls of a chain that was lost are in no later file.
    if (rotated.part >= current || statSync(rotated.file).mtimeMs > Date.now() - keepDays * DAY_MS) return;
    const isCarriedOn = rotated.part + 1 === current || partNumberOf(partFile(file, rotated.part + 1)) !== undefined;
    if (isCarriedOn) rmSync(rotated.file);
  }
}
