import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
  writevSync,
} from "node:fs";
import { dirname } from "node:path";
import { isUnresolved } from "../record/outcome.js";
import type { CallRecord } from "../record/record.js";
import { messageOf } from "../util/text.js";
import { checkpointFile, writeCheckpoint } from "./checkpoint.js";
import { auditLine, markerLine } from "./entry.js";
import type { Extent, Span } from "./line-records.js";
import { lockForWriting } from "./lock.js";
import { DAY_MS, bytesAt, draftFile, dropOldParts, partFile, partNumberIn, partsOf, settleRotation } from "./parts.js";
import { type ChainState, type Position, abandoned } from "./reader.js";
import { RescueLog } from "./rescue.js";
import { packFirst, packLast } from "./short-lines.js";
import { readUnsettled } from "./unsettled.js";

const MEGABYTE = 1024 * 1024;
/** A smaller file is read in no time. */
const FIRST_CHECKPOINT_BYTES = 200 * 1024;
/** About as much as a start has to read after a kill. */
const CHECKPOINT_EVERY_BYTES = 32 * 1024;
const ROTATION_RETRY_MS = 60_000;

export interface AuditLogOptions {
  /** `short` packs the two lines of a dispatched call. Default: `full`. */
  lines?: "short" | "full" | undefined;
  /** The size at which the file is set aside under a number. Default: 0, which is never. */
  rotateMegabytes?: number | undefined;
  /** Rotates each day too, and deletes rotated files of this age. Default: none is deleted. */
  keepDays?: number | undefined;
}

interface Opened {
  file: string;
  descriptor: number;
  unlock: () => void;
  found: ChainState;
  position: Position;
  unknownOutcomes: CallRecord[];
  keepsCheckpoint: boolean;
}

/** The one writer of a log. Each write reaches the operating system before `append` returns. */
export class AuditLog {
  readonly file: string;
  /** The current file's chain as it was found. */
  readonly found: ChainState;
  /** Calls in the file whose outcome was never learnt. */
  readonly unknownOutcomes: CallRecord[];
  readonly #unlock: () => void;
  readonly #keepsCheckpoint: boolean;
  /** Calls that are under way or unresolved. `first` is the short line in this file that holds the record. */
  readonly #unsettled = new Map<string, { record: CallRecord; first?: Span | undefined }>();
  #options: AuditLogOptions = {};
  #descriptor: number;
  #inode: number;
  #part: number | undefined;
  #position: Position;
  /** Left out of the file's size, or enough unresolved calls would have it rotated at every line. */
  #repeatedBytes = 0;
  #checkpointDueAt = FIRST_CHECKPOINT_BYTES;
  #noRotationBefore = 0;
  #closed = false;
  #rescue: RescueLog | undefined;

  private constructor({ file, descriptor, unlock, found, position, unknownOutcomes, keepsCheckpoint }: Opened) {
    this.file = file;
    this.found = found;
    this.unknownOutcomes = unknownOutcomes;
    this.#descriptor = descriptor;
    this.#unlock = unlock;
    this.#keepsCheckpoint = keepsCheckpoint;
    this.#position = position;
    this.#inode = fstatSync(descriptor).ino;
    this.#part = partNumberIn(descriptor);
    for (const record of unknownOutcomes.filter(isUnresolved)) this.#unsettled.set(record.id, { record });
    if (position.size >= this.#checkpointDueAt) this.#checkpoint();
  }

  /**
   * Goes on with the chain that the file holds. A torn last line is moved to FILE.torn.
   * With `options` and no `onRecord`, it keeps FILE.checkpoint, and reads only what has come since.
   */
  static async open(
    path: string,
    onRecord?: (record: CallRecord, extent: Extent) => void,
    options?: AuditLogOptions,
  ): Promise<AuditLog> {
    mkdirSync(dirname(path), { recursive: true });
    closeSync(openToAppend(path));
    if (!statSync(path).isFile()) throw new Error(`${path} is not an ordinary file, so it cannot hold an audit log.`);
    const file = realpathSync(path);
    const unlock = lockForWriting(file);
    let descriptor: number | undefined;
    try {
      settleRotation(file);
      descriptor = openToAppend(file);
      const keepsCheckpoint = options !== undefined && !onRecord;
      const { reader, unsettled } = await readUnsettled(file, { fromCheckpoint: keepsCheckpoint, onRecord });
      const found = { ...reader.state };
      if (found.entries === 0 && found.firstBad)
        throw new Error(`${path} holds something other than an audit log. Name a new file.`);
      endOnALine(file, descriptor, reader.offset);
      if (fstatSync(descriptor).size > reader.offset) await reader.read();
      const [position, unknownOutcomes] = [reader.position, unsettled.map(abandoned)];
      const log = new AuditLog({ file, descriptor, unlock, found, position, unknownOutcomes, keepsCheckpoint });
      log.configure(options ?? {});
      return log;
    } catch (error) {
      unlock();
      if (descriptor !== undefined) closeSync(descriptor);
      throw error;
    }
  }

  get head(): string | null {
    return this.#position.head;
  }

  /** Takes the place of the options so far. */
  configure(options: AuditLogOptions): void {
    this.#options = options;
    if (options.keepDays === undefined || this.#closed || !this.#isAsWeLeftIt()) return;
    this.#tidy();
  }

  append(record: CallRecord): Extent {
    // By now the descriptor's number may belong to another file.
    if (this.#closed) throw new Error("The audit log is closed.");
    if (!this.#isAsWeLeftIt()) this.#refuse(record);
    if (this.#isRotationDue()) this.#tidy();

    const holds = !record.pending && isUnresolved(record);
    const before = this.#unsettled.get(record.id);
    let short: string | undefined;
    // A line that holds calls back stands alone, so that damage to another cannot lift the hold.
    if (this.#options.lines === "short" && !holds)
      short = record.pending ? packFirst(record) : before?.first && packLast(record, before.record);
    const span = this.#write(auditLine(record, this.#position.head, short));

    if (record.pending || holds) this.#unsettled.set(record.id, { record, first: short ? span : undefined });
    else this.#unsettled.delete(record.id);
    // Between calls there is least to write, and no tool waits for it.
    if (!record.pending && this.#position.size >= this.#checkpointDueAt) this.#checkpoint();

    const extent: Extent = { offset: span.offset, length: span.length };
    if (short && !record.pending) extent.first = before?.first;
    if (this.#part !== undefined) extent.part = this.#part;
    return extent;
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    if (this.#position.size >= FIRST_CHECKPOINT_BYTES && this.#isAsWeLeftIt()) this.#checkpoint();
    closeSync(this.#descriptor);
    this.#unlock();
  }

  #write({ pieces, eventHash }: { pieces: Buffer[]; eventHash: string }): Span {
    const position = this.#position;
    const span = { offset: position.size, length: pieces.reduce((sum, { length }) => sum + length, 0) };
    if (writevSync(this.#descriptor, pieces) < span.length) {
      // Half a line would break the chain for every line after it.
      truncateSync(this.file, position.size);
      throw new Error("The disk took only part of the line.");
    }
    position.head = eventHash;
    position.headAt = span.offset;
    position.size += span.length;
    position.entries++;
    position.lines++;
    position.begunAt ??= Date.now();
    return span;
  }

  #checkpoint(): void {
    if (!this.#keepsCheckpoint) return;
    const unsettled = Array.from(this.#unsettled.values(), ({ record }) => record);
    const length = writeCheckpoint(this.file, { position: this.#position, unsettled });
    // A long one is written less often, so that it stays a small share of all that is written.
    this.#checkpointDueAt = this.#position.size + Math.max(CHECKPOINT_EVERY_BYTES, 4 * length);
  }

  #isRotationDue(): boolean {
    const { rotateMegabytes, keepDays } = this.#options;
    const { size, begunAt } = this.#position;
    const isFull = !!rotateMegabytes && size - this.#repeatedBytes >= rotateMegabytes * MEGABYTE;
    // Only whole files are deleted, so a quiet log would otherwise keep its lines for ever.
    const isOld = keepDays !== undefined && begunAt !== null && Date.now() - begunAt >= DAY_MS;
    return (isFull || isOld) && Date.now() >= this.#noRotationBefore;
  }

  /** A failure stops no call, since the current file can still take its lines. */
  #tidy(): void {
    try {
      if (this.#isRotationDue()) this.#rotate();
      if (this.#options.keepDays !== undefined) dropOldParts(this.file, this.#options.keepDays);
    } catch (error) {
      if (this.#noRotationBefore === 0)
        process.emitWarning(`${this.file} could not be rotated, or an old part deleted: ${messageOf(error)}`);
      this.#noRotationBefore = Date.now() + ROTATION_RETRY_MS;
    }
  }

  #rotate(): void {
    const { file } = this;
    let part = this.#part ?? (partsOf(file).at(-1)?.part ?? 0) + 1;
    while (existsSync(partFile(file, part))) part++;
    const lines = [markerLine(part + 1, this.#unsettled.size, this.head)];
    for (const { record } of this.#unsettled.values()) lines.push(auditLine(record, lines.at(-1)!.eventHash));
    const bytes = Buffer.concat(lines.flatMap(({ pieces }) => pieces));

    const descriptor = replaceWith(file, bytes, partFile(file, part));
    const rotated = this.#descriptor;
    this.#descriptor = descriptor;
    this.#inode = fstatSync(descriptor).ino;
    this.#part = part + 1;
    this.#position = {
      entries: lines.length,
      lines: lines.length,
      head: lines.at(-1)!.eventHash,
      headAt: bytes.lastIndexOf("\n", -2) + 1,
      firstBad: null,
      size: bytes.length,
      begunAt: Date.now(),
    };
    this.#repeatedBytes = bytes.length;
    this.#checkpointDueAt = FIRST_CHECKPOINT_BYTES;
    for (const call of this.#unsettled.values()) call.first = undefined;
    closeSync(rotated);
    rmSync(checkpointFile(file), { force: true });
  }

  /** A write to a deleted file succeeds, so only a look at its name shows that nobody could read the line. */
  #isAsWeLeftIt(): boolean {
    try {
      const { ino, size } = statSync(this.file);
      return ino === this.#inode && size === this.#position.size;
    } catch {
      return false;
    }
  }

  #refuse(record: CallRecord): never {
    const problem = `${this.file} was deleted, moved or changed while the gate was writing to it, so no call will run. Move it back, or restart the gate. In the editor, run Clear History.`;
    if (record.pending || record.executed === false) throw new Error(problem);
    // This call has reached its tool, and its first line may have gone with the file.
    this.#rescue ??= new RescueLog(this.file);
    this.#rescue.append(record);
    throw new Error(`${problem} This call had already been sent, and its line is in ${this.#rescue.file}.`);
  }
}

/** A log holds arguments and results, so it is its owner's alone. */
function openToAppend(file: string): number {
  return openSync(file, "a+", 0o600);
}

/** Gives the new file's descriptor. `settleRotation` mends what a crash between any two steps leaves. */
function replaceWith(file: string, bytes: Buffer, keptAs: string): number {
  const draft = draftFile(file);
  rmSync(draft, { force: true });
  const descriptor = openToAppend(draft);
  let isMoved = false;
  try {
    writeFileSync(descriptor, bytes);
    renameSync(file, keptAs);
    isMoved = true;
    renameSync(draft, file);
    return descriptor;
  } catch (error) {
    closeSync(descriptor);
    if (isMoved) renameSync(keptAs, file);
    rmSync(draft, { force: true });
    throw error;
  }
}

function endOnALine(file: string, descriptor: number, soundBytes: number): void {
  const tornBytes = fstatSync(descriptor).size - soundBytes;
  if (tornBytes > 0) {
    appendFileSync(`${file}.torn`, Buffer.concat([bytesAt(descriptor, soundBytes, tornBytes), Buffer.from("\n")]), {
      mode: 0o600,
    });
    truncateSync(file, soundBytes);
  }
  if (soundBytes > 0 && bytesAt(descriptor, soundBytes - 1, 1).toString() !== "\n") writeSync(descriptor, "\n");
}
