// The SDK's transports would hold a message of any size.
import { MAX_ANSWER_BYTES, SENT_TOO_MUCH } from "./link.js";

const END_OF_EVENT = /\n\r?\n|\r\r/;

/** A body fails once it passes the limit. In an event stream, which may last all day, each event counts alone. */
export function cappedFetch(tooLong: () => void): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, init);
    if (!response.body) return response;
    const isEventStream = response.ok && /^text\/event-stream/i.test(response.headers.get("content-type") ?? "");
    let size = 0;
    let text = "";
    const cap = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        size += chunk.length;
        if (size > MAX_ANSWER_BYTES) {
          tooLong();
          throw new Error(`It ${SENT_TOO_MUCH}`);
        }
        // The blank line may begin in the chunk before.
        if (isEventStream) text = text.slice(-2) + Buffer.from(chunk).toString("latin1");
        if (END_OF_EVENT.test(text)) size = 0;
        output.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(cap), response);
  };
}
