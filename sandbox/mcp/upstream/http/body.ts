// Reads a response as it arrives, and never holds a message past the limit.
import { type EventSourceMessage, createParser } from "eventsource-parser";
import { MAX_ANSWER_BYTES, SENT_TOO_MUCH } from "../link.js";

export class TooMuch extends Error {
  constructor() {
    super(`The server ${SENT_TOO_MUCH}.`);
  }
}

export function isEventStream(response: Response): boolean {
  return response.ok && /^text\/event-stream/i.test(response.headers.get("content-type") ?? "");
}

export async function textOf(response: Response): Promise<string> {
  let text = "";
  for await (const piece of piecesOf(response)) if ((text += piece).length > MAX_ANSWER_BYTES) throw new TooMuch();
  return text;
}

/** A stream may last all day, so each event counts alone. Resolves when it ends, or breaks off. */
export async function readEvents(
  response: Response,
  handlers: { onEvent(event: EventSourceMessage): void; onRetry?(pauseMs: number): void },
): Promise<void> {
  let size = 0;
  const parser = createParser({
    onEvent(event) {
      size = 0;
      handlers.onEvent(event);
    },
    onRetry: (pauseMs) => handlers.onRetry?.(pauseMs),
  });
  try {
    for await (const piece of piecesOf(response)) {
      if ((size += piece.length) > MAX_ANSWER_BYTES) break;
      parser.feed(piece);
    }
    // Some servers end their last event with the stream, and not with a blank line.
    if (size <= MAX_ANSWER_BYTES) parser.feed("\n\n");
  } catch {
    // Whoever waits for a message on it finds that none came.
  }
  if (size > MAX_ANSWER_BYTES) throw new TooMuch();
}

function piecesOf({ body }: Response): AsyncIterable<string> | string[] {
  return body?.pipeThrough(new TextDecoderStream()) ?? [];
}
