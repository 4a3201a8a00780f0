// A log with its rotated files, as one chain.
import { open } from "node:fs/promises";
import type { CallRecord } from "../record/record.js";
import { type Extent, LineRecords, type Span, parseLine } from "./line-records.js";
import { latestFileOf, partFile, partNumberIn, partsOf, realFileOf } from "./parts.js";
import { AuditReader, type ChainState, type OnRecord } from "./reader.js";

/** The first `read` takes in every file. Each later one goes on in the current file. */
export class WholeLogReader {
  readonly #path: string;
  readonly #readers: AuditReader[] = [];
  #current: AuditReader | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  get files(): number {
    return this.#readers.length;
  }

  /** More than 1 if the oldest files are gone. */
  get firstPart(): number {
    return this.#readers[0]?.marker?.part ?? 1;
  }

  get state(): ChainState {
    const whole: ChainState = { entries: 0, head: null, firstBad: null, tornLine: null };
    for (const [index, reader] of this.#readers.entries()) {
      const { entries, head, firstBad, tornLine } = reader.state;
      const problem = index > 0 ? seamProblem(this.#readers[index - 1]!, reader) : undefined;
      const bad = problem !== undefined && firstBad?.line !== 1 ? { line: 1, problem } : firstBad;
      whole.firstBad ??= bad && (reader === this.#current ? bad : { ...bad, file: reader.file });
      Object.assign(whole, { entries: whole.entries + entries, head, tornLine });
    }
    return whole;
  }

  async read(onRecord?: OnRecord): Promise<void> {
    if (this.#current) return this.#current.read(onRecord);
    const file = realFileOf(this.#path);
    // Opened first, so that a rotation meanwhile takes nothing away.
    const handle = await open(latestFileOf(file));
    try {
      const number = partNumberIn(handle.fd);
      for (const rotated of partsOf(file, number ?? 1).filter(({ part }) => part < (number ?? Infinity))) {
        const reader = new AuditReader(rotated.file);
        this.#readers.push(reader);
        await reader.read(onRecord);
      }
      this.#current = new AuditReader(file);
      this.#readers.push(this.#current);
      await this.#current.read(onRecord, handle);
    } finally {
      await handle.close();
    }
  }
}

function seamProblem(before: AuditReader, { marker }: AuditReader): string | undefined {
  if (!marker)
    return `It starts a new chain, so the file that followed ${before.file} was deleted or emptied. Move the older files away to check the rest.`;
  if (marker.follows === before.state.head && before.state.tornLine === null) return undefined;
  return `It does not follow ${before.file}: a file between them is missing, or that one was cut or changed.`;
}

/** The record of call `id`, in whichever of the log's files it is by now. */
export async function readRecordAt(path: string, extent: Extent, id: string): Promise<CallRecord | undefined> {
  const file = realFileOf(path);
  function* candidates(): Generator<string> {
    yield* [partFile(file, extent.part ?? 1), file];
    // A chain that began beside the files of a lost one takes the next free number.
    yield* partsOf(file).map((rotated) => rotated.file);
  }
  for (const candidate of candidates()) {
    const record = await recordIn(candidate, extent).catch(() => undefined);
    if (record?.id === id) return record;
  }
  return undefined;
}

async function recordIn(file: string, extent: Extent): Promise<CallRecord | undefined> {
  const handle = await open(file);
  const records = new LineRecords();
  const take = async (span: Span) => {
    const { buffer } = await handle.read(Buffer.alloc(span.length), 0, span.length, span.offset);
    return records.take(parseLine(buffer), span)?.record;
  };
  try {
    if (extent.first) await take(extent.first);
    return await take(extent);
  } finally {
    await handle.close();
  }
}
