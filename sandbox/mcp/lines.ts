import type { Readable } from "node:stream";

const NEWLINE = 0x0a;

/** Splits a stream into lines. One past the limit is reported and skipped as it arrives, so it is never held whole. */
export function readLines(
  input: Readable,
  limit: number,
  handlers: { line(text: string): void; tooLong(): void },
): void {
  let pieces: Buffer[] = [];
  let length = 0;

  const add = (piece: Buffer): void => {
    if (length <= limit && length + piece.length > limit) handlers.tooLong();
    length += piece.length;
    if (length > limit) pieces = [];
    else if (piece.length > 0) pieces.push(piece);
  };
  const endLine = (): void => {
    const text = (pieces.length === 1 ? pieces[0]! : Buffer.concat(pieces)).toString().trim();
    pieces = [];
    length = 0;
    if (text !== "") handlers.line(text);
  };

  input.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      endLine();
      start = end + 1;
    }
    add(chunk.subarray(start));
  });
  input.on("end", endLine);
}
