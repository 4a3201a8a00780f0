// Keeps texts in a temporary file that has no name, so no other program finds it and it goes when this process does.
import { randomUUID } from "node:crypto";
import { close, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const unused = new FinalizationRegistry<number>((descriptor) => close(descriptor, () => {}));

export class FileShelf {
  #descriptor: number | undefined;
  #size = 0;
  /** One text is often read several times in a row. */
  #latest = { position: -1, text: "" };

  /** Gives the way to read it back, or undefined if the disk does not take it. */
  put(text: string): (() => string) | undefined {
    // Both give back any text exactly, which UTF-8 does not.
    const encoding = /[^\0-\xff]/.test(text) ? "utf16le" : "latin1";
    const length = Buffer.byteLength(text, encoding);
    const position = this.#size;
    try {
      if (writeSync((this.#descriptor ??= this.#open()), text, position, encoding) < length) return undefined;
    } catch {
      return undefined;
    }
    this.#size += length;
    return this.#readerOf(position, length, encoding);
  }

  /** Apart from `put`, so that it does not hold on to the text. */
  #readerOf(position: number, length: number, encoding: BufferEncoding): () => string {
    return () => {
      if (this.#latest.position === position) return this.#latest.text;
      const bytes = Buffer.allocUnsafe(length);
      if (readSync(this.#descriptor!, bytes, 0, length, position) < length)
        throw new Error("A text that the conversation has seen can no longer be read.");
      return (this.#latest = { position, text: bytes.toString(encoding) }).text;
    };
  }

  #open(): number {
    const file = join(tmpdir(), `gatehouse-${randomUUID()}`);
    const descriptor = openSync(file, "wx+", 0o600);
    unused.register(this, descriptor);
    unlinkSync(file);
    return descriptor;
  }
}
