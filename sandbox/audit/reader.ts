import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import * as z from "zod";
import { type CallRecord, callRecordSchema } from "../record/record.js";
import { isJsonObject } from "../util/json.js";
import { entryProblem } from "./verify.js";

const NEWLINE = 0x0a;
const LINE_START = '{"event_id":"';
const utf8 = new TextDecoder();

/** Where a line stands in its file, in bytes. */
export const extentSchema = z.object({ offset: z.number(), length: z.number() });
export type Extent = z.infer<typeof extentSchema>;

export const chainStateSchema = z.object({
  entries: z.number(),
  /** The last line's event_hash. Kept elsewhere, it shows a cut-off tail or a rewritten chain. */
  head: z.string().nullable(),
  firstBad: z.object({ line: z.number(), problem: z.string() }).nullable(),
  /** A last line that its writer did not finish. */
  tornLine: z.number().nullable(),
});
export type ChainState = z.infer<typeof chainStateSchema>;

/** Reads a log and checks its chain. Each `read` goes on where the last one stopped. */
export class AuditReader {
  readonly state: ChainState = { entries: 0, head: null, firstBad: null, tornLine: null };
  readonly #file: string;
  #offset = 0;
  #line = 1;

  constructor(file: string) {
    this.#file = file;
  }

  /** The bytes taken in so far: all but a torn last line. */
  get offset(): number {
    return this.#offset;
  }

  /** Lines after a bad one are still given, so that a damaged log can be looked at. */
  async read(onRecord?: (record: CallRecord, extent: Extent) => void): Promise<void> {
    let pieces: Buffer[] = [];
    for await (const chunk of createReadStream(this.#file, {
      start: this.#offset,
      highWaterMark: 256 * 1024,
    }) as AsyncIterable<Buffer>) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        this.#take(Buffer.concat([...pieces, chunk.subarray(start, end + 1)]), onRecord);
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
    if (!isTorn) this.#take(tail, onRecord);
  }

  #startsLikeALine(tail: Buffer): boolean {
    const start = utf8.decode(tail.subarray(0, LINE_START.length));
    return this.state.entries > 0 ? start.startsWith("{") : LINE_START.startsWith(start);
  }

  #take(bytes: Buffer, onRecord?: (record: CallRecord, extent: Extent) => void): void {
    const extent = { offset: this.#offset, length: bytes.length };
    this.#offset += bytes.length;
    const entry = parseLine(bytes);
    if (!entry && utf8.decode(bytes).trim() === "") return;

    const { state } = this;
    const problem = state.firstBad ? undefined : entry ? checkedProblem(entry, state.head) : "It is not a JSON object.";
    if (problem) state.firstBad = { line: this.#line, problem };
    if (typeof entry?.["event_hash"] !== "string") return;
    state.entries++;
    state.head = entry["event_hash"];
    const record = onRecord && callRecordSchema.safeParse(entry["record"]).data;
    if (record) onRecord(record, extent);
  }
}

export async function readRecordAt(file: string, { offset, length }: Extent): Promise<CallRecord | undefined> {
  const handle = await open(file);
  try {
    const { buffer } = await handle.read(Buffer.alloc(length), 0, length, offset);
    return callRecordSchema.safeParse(parseLine(buffer)?.["record"]).data;
  } finally {
    await handle.close();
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

function parseLine(bytes: Buffer): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(utf8.decode(bytes));
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
