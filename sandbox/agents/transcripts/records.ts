// A transcript's file as a run of JSON objects: one for each line, or one for a file that is a single document.
import { createReadStream } from "node:fs";
import { open, readFile, stat } from "node:fs/promises";
import { isJsonObject, type JsonObject } from "../../util/json.js";
import { parsed } from "../loose-json.js";

/** For a document, and for one line. Each is parsed whole. */
const MAX_RECORD_MB = 64;
const MAX_RECORD_BYTES = MAX_RECORD_MB * 1024 * 1024;
const NEWLINE = 0x0a;
/** Indented JSON, or one line that starts as VS Code's export or Gemini CLI's older file does. */
const DOCUMENT =
  /^\s*\{(?:[ \t]*\r?\n|\s*"(?:requesterUsername|responderUsername|requests)"|[^\n[]*"messages"\s*:\s*\[)/;

/** A second object at the start of a line shows JSON Lines. */
const NEXT_LINE = /\}\r?\n\{/;

/** A string names what is wrong with a line. */
export type Records = AsyncIterable<JsonObject | string>;

/** Throws what is wrong with the file. Each call of the result reads the file anew. */
export async function recordsOf(file: string): Promise<() => Records> {
  const stats = await stat(file);
  if (!stats.isFile()) throw new Error("This is not a file.");
  const start = await startOf(file);
  if (start.subarray(0, 4).toString("hex") === "28b52ffd") throw new Error("It is compressed. Unpack it with zstd -d.");
  if (/^(?:fffe|feff)/.test(start.toString("hex", 0, 2))) throw new Error("It is UTF-16. Save it as UTF-8.");
  const text = decoded(start);
  if (!DOCUMENT.test(text) || NEXT_LINE.test(text)) return () => lines(file);
  if (stats.size > MAX_RECORD_BYTES)
    throw new Error(`A transcript that is one JSON document may have at most ${MAX_RECORD_MB} MB.`);
  const whole = decoded(await readFile(file));
  const document = parsed(whole);
  if (document === undefined && NEXT_LINE.test(whole)) return () => lines(file);
  if (!isJsonObject(document)) throw new Error("It starts as a JSON document, but is cut short or is not valid JSON.");
  return async function* () {
    yield document;
  };
}

async function startOf(file: string): Promise<Buffer> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(4096), 0, 4096, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

/** Not node:readline, which has no limit on a line and also ends one at a lone carriage return. */
async function* lines(file: string): Records {
  let pieces: Buffer[] = [];
  let length = 0;
  const add = (piece: Buffer): void => {
    length += piece.length;
    if (length > MAX_RECORD_BYTES) pieces = [];
    else pieces.push(piece);
  };
  const take = (unreadable: string): (JsonObject | string)[] => {
    const text = length > MAX_RECORD_BYTES ? undefined : decoded(Buffer.concat(pieces));
    [pieces, length] = [[], 0];
    if (text === undefined) return [`a line of more than ${MAX_RECORD_MB} MB`];
    const record = parsed(text);
    return isJsonObject(record) ? [record] : text.trim() === "" ? [] : [unreadable];
  };

  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      yield* take("an unreadable line");
    }
    add(chunk.subarray(start));
  }
  yield* take("a torn last line");
}

function decoded(bytes: Buffer): string {
  return bytes.toString().replace(/^\uFEFF/, "");
}
