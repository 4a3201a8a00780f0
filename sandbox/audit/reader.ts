import { createReadStream } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import * as z from "zod";
import type { CallRecord } from "../record/record.js";
import { type Extent, LineRecords, parseLine } from "./line-records.js";
import { type Marker, markerIn } from "./parts.js";
import { entryProblem } from "./verify.js";

const NEWLINE = 0x0a;
const LINE_START = '{"event_id":"';
const utf8 = new TextDecoder();

/** Reading waits for a promise that it returns. */
export type OnRecord = (record: CallRecord, extent: Extent) => unknown;

export const chainStateSchema = z.object({
  entries: z.number(),
  /** The last line's event_hash. Kept elsewhere, it shows a cut-off tail or a rewritten chain. */
  head: z.string().nullable(),
  /** `file` is set if the line is in a rotated one. */
  firstBad: z.object({ line: z.number(), problem: z.string(), file: z.string().optional() }).nullable(),
  /** A last line that its writer did not finish. */
  tornLine: z.number().nullable(),
});
export type ChainState = z.infer<typeof chainStateSchema>;

/** All that is needed to go on reading or writing a file after `size` bytes. */
export const positionSchema = chainStateSchema.omit({ tornLine: true }).extend({
  size: z.int().min(0),
  lines: z.int().min(0),
  /** Where the head's line starts. */
  headAt: z.int().min(0),
  /** The time of the first line, in milliseconds. */
  begunAt: z.number().nullable(),
});
export type Position = z.infer<typeof positionSchema>;

const START: Position = { entries: 0, head: null, firstBad: null, size: 0, lines: 0, headAt: 0, begunAt: null };

/** Reads one file of a log and checks its chain. Each `read` goes on where the last one stopped. */
export class AuditReader {
  readonly file: string;
  readonly state: ChainState;
  /** Set once the first line is read, if the file goes on from a rotated one. */
  marker: Marker | undefined;
  /** Sees each line of the chain as it stands, before anything is unpacked. */
  onEntry: ((entry: Record<string, unknown>) => void) | undefined;
  readonly #records = new LineRecords();
  /** From a checkpoint on, only the links are checked: the lines before it are not checked either, and time counts. */
  readonly #checksHashes: boolean;
  #offset: number;
  #line: number;
  #headAt: number;
  #begunAt: number | null;

  constructor(file: string, { size, lines, headAt, begunAt, ...chain }: Position = START) {
    this.file = file;
    this.state = { ...chain, tornLine: null };
    this.#checksHashes = size === 0;
    this.#offset = size;
    this.#line = lines + 1;
    this.#headAt = headAt;
    this.#begunAt = begunAt;
  }

  get position(): Position {
    const { tornLine: _, ...chain } = this.state;
    return { ...chain, size: this.#offset, lines: this.#line - 1, headAt: this.#headAt, begunAt: this.#begunAt };
  }

  /** The bytes taken in so far: all but a torn last line. */
  get offset(): number {
    return this.#offset;
  }

  /** Lines after a bad one are still given, so that a damaged log can be looked at. */
  async read(onRecord?: OnRecord, opened?: FileHandle): Promise<void> {
    const from = { start: this.#offset, highWaterMark: 64 * 1024 };
    const chunks = opened?.createReadStream({ ...from, autoClose: false }) ?? createReadStream(this.file, from);
    let pieces: Buffer[] = [];
    for await (const chunk of chunks as AsyncIterable<Buffer>) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        const taken = this.#take(Buffer.concat([...pieces, chunk.subarray(start, end + 1)]), onRecord);
        if (taken instanceof Promise) await taken;
        this.#line++;
        pieces = [];
        start = end + 1;
      }
      pieces.push(chunk.subarray(start));
    }
    const tail = Buffer.concat(pieces);
    // Only what starts like one of our lines can be a torn one. Anything else is simply not a log.
    const isTorn = tail.length > 0 && parseLine(tail) === undefined && this.#startsLikeALine(tail);
    this.state.tornLine = isTorn ? this.#line : null;
    if (!isTorn) await this.#take(tail, onRecord);
  }

  #startsLikeALine(tail: Buffer): boolean {
    const start = utf8.decode(tail.subarray(0, LINE_START.length));
    return this.state.entries > 0 ? start.startsWith("{") : LINE_START.startsWith(start);
  }

  #take(bytes: Buffer, onRecord?: OnRecord): unknown {
    const span = { offset: this.#offset, length: bytes.length };
    this.#offset += bytes.length;
    const entry = parseLine(bytes);
    if (!entry && utf8.decode(bytes).trim() === "") return undefined;

    const { state } = this;
    if (state.entries === 0) this.marker = markerIn(entry);
    const previous = state.head ?? this.marker?.follows ?? null;
    const isDone = state.firstBad !== null || (!this.#checksHashes && entry?.["previous_hash"] === previous);
    const problem = isDone ? undefined : entry ? checkedProblem(entry, previous) : "It is not a JSON object.";
    if (problem) state.firstBad = { line: this.#line, problem };
    if (typeof entry?.["event_hash"] !== "string") return undefined;
    state.entries++;
    state.head = entry["event_hash"];
    this.#headAt = span.offset;
    this.#begunAt ??= Date.parse(typeof entry["occurred_at"] === "string" ? entry["occurred_at"] : "") || null;
    this.onEntry?.(entry);
    const found = onRecord && this.#records.take(entry, span);
    return found && onRecord(found.record, this.marker ? { ...found.extent, part: this.marker.part } : found.extent);
  }
}

/** A record that was pending when its writer ended: nothing more will be heard of it. */
export function abandoned(record: CallRecord): CallRecord {
  if (!record.pending) return record;
  if (record.dispatchedBy) return { ...record, pending: false };
  const summary =
    record.executed === null
      ? "Outcome unknown. The gate stopped while the tool had the call, so it may have taken effect."
      : "Not run. The gate stopped while the call was waiting for a person.";
  return { ...record, pending: false, approval: record.executed === null ? record.approval : null, summary };
}

function checkedProblem(entry: Record<string, unknown>, previousHash: string | null): string | undefined {
  try {
    return entryProblem(entry, previousHash);
  } catch {
    return "It is nested too deeply to be an audit record.";
  }
}
