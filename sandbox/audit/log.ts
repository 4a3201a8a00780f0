import {
  appendFileSync,
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  statSync,
  truncateSync,
  writeSync,
  writevSync,
} from "node:fs";
import { dirname } from "node:path";
import type { CallRecord } from "../record/record.js";
import { auditLine } from "./entry.js";
import { lockForWriting } from "./lock.js";
import { AuditReader, type ChainState, type Extent, abandoned } from "./reader.js";
import { RescueLog } from "./rescue.js";

/** The one writer of a log file. Each write reaches the operating system before `append` returns. */
export class AuditLog {
  readonly file: string;
  /** The chain as it was found. */
  readonly found: ChainState;
  /** Calls in the file whose outcome was never learnt. */
  readonly unknownOutcomes: CallRecord[];
  readonly #descriptor: number;
  readonly #inode: number;
  readonly #unlock: () => void;
  #head: string | null;
  #size: number;
  #closed = false;
  #rescue: RescueLog | undefined;

  private constructor(
    file: string,
    descriptor: number,
    unlock: () => void,
    found: ChainState,
    unknownOutcomes: CallRecord[],
  ) {
    this.file = file;
    this.found = found;
    this.unknownOutcomes = unknownOutcomes;
    this.#descriptor = descriptor;
    this.#unlock = unlock;
    this.#head = found.head;
    const { ino, size } = fstatSync(descriptor);
    this.#inode = ino;
    this.#size = size;
  }

  /** Goes on with the chain that the file holds. A torn last line is moved to FILE.torn. */
  static async open(path: string, onRecord?: (record: CallRecord, extent: Extent) => void): Promise<AuditLog> {
    mkdirSync(dirname(path), { recursive: true });
    // A log holds arguments and results, so it is its owner's alone.
    const descriptor = openSync(path, "a+", 0o600);
    let unlock = (): void => {};
    try {
      if (!fstatSync(descriptor).isFile())
        throw new Error(`${path} is not an ordinary file, so it cannot hold an audit log.`);
      const file = realpathSync(path);
      unlock = lockForWriting(file);

      const reader = new AuditReader(file);
      const unknown = new Map<string, CallRecord>();
      if (fstatSync(descriptor).size > 0)
        await reader.read((record, extent) => {
          if (record.executed === null) unknown.set(record.id, abandoned(record));
          else unknown.delete(record.id);
          onRecord?.(record, extent);
        });
      if (reader.state.entries === 0 && reader.state.firstBad)
        throw new Error(`${path} holds something other than an audit log. Name a new file.`);
      endOnALine(file, descriptor, reader.offset);
      return new AuditLog(file, descriptor, unlock, reader.state, [...unknown.values()]);
    } catch (error) {
      unlock();
      closeSync(descriptor);
      throw error;
    }
  }

  get head(): string | null {
    return this.#head;
  }

  append(record: CallRecord): Extent {
    // By now the descriptor's number may belong to another file.
    if (this.#closed) throw new Error("The audit log is closed.");
    if (!this.#isAsWeLeftIt()) this.#refuse(record);
    const { pieces, eventHash } = auditLine(record, this.#head);
    const extent = { offset: this.#size, length: pieces.reduce((sum, { length }) => sum + length, 0) };
    if (writevSync(this.#descriptor, pieces) < extent.length) {
      // Half a line would break the chain for every line after it.
      truncateSync(this.file, this.#size);
      throw new Error("The disk took only part of the line.");
    }
    this.#head = eventHash;
    this.#size += extent.length;
    return extent;
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    closeSync(this.#descriptor);
    this.#unlock();
  }

  /** A write to a deleted file succeeds, so only a look at its name shows that nobody could read the line. */
  #isAsWeLeftIt(): boolean {
    try {
      const { ino, size } = statSync(this.file);
      return ino === this.#inode && size === this.#size;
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

function endOnALine(file: string, descriptor: number, soundBytes: number): void {
  const bytesAt = (offset: number, length: number): Buffer => {
    const bytes = Buffer.alloc(length);
    readSync(descriptor, bytes, 0, length, offset);
    return bytes;
  };
  const tornBytes = fstatSync(descriptor).size - soundBytes;
  if (tornBytes > 0) {
    appendFileSync(`${file}.torn`, Buffer.concat([bytesAt(soundBytes, tornBytes), Buffer.from("\n")]), { mode: 0o600 });
    truncateSync(file, soundBytes);
  }
  if (soundBytes > 0 && bytesAt(soundBytes - 1, 1).toString() !== "\n") writeSync(descriptor, "\n");
}
