import type { Readable, Writable } from "node:stream";
import { stringifyExactly } from "../../util/exact-numbers.js";
import { withinGrace } from "../../util/signals.js";
import { MAX_MESSAGE_BYTES, tooLargeResponse } from "../jsonrpc.js";
import { readLines } from "../lines.js";
import type { Connection } from "./connection.js";
import type { Send } from "./transport.js";

/** Serves one client on a pair of streams. Resolves once that client has gone. */
export async function serveStdio(
  open: (send: Send) => Promise<Connection>,
  input: Readable,
  output: Writable,
): Promise<void> {
  const write = (message: object): void => void output.write(`${stringifyExactly(message)}\n`);
  const connection = await open(write);
  const unanswered = new Set<Promise<unknown>>();

  readLines(input, MAX_MESSAGE_BYTES, {
    line(text) {
      const answered = connection.transport.receive(text).then((response) => {
        unanswered.delete(answered);
        if (response) write(response);
      });
      unanswered.add(answered);
    },
    tooLong: () => write(tooLargeResponse()),
  });

  await new Promise((resolve) => {
    input.on("end", resolve).on("error", resolve);
    output.on("error", resolve);
  });
  // A script may close its end right after its last request, and still read the answers.
  await withinGrace(unanswered);
  connection.transport.stop();
  await Promise.all(unanswered);
  await connection.close();
}
