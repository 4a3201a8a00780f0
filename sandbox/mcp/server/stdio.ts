import { once } from "node:events";
import { type Readable, type Writable, finished } from "node:stream";
import { stringifyExactly } from "../../util/exact-numbers.js";
import type { JsonObject } from "../../util/json.js";
import { withinGrace } from "../../util/signals.js";
import { abilitiesIn } from "../abilities.js";
import { MAX_MESSAGE_BYTES, tooLargeResponse } from "../jsonrpc.js";
import { readLines } from "../lines.js";
import { META, isStateless, metaOf } from "../revisions.js";
import type { Introduction } from "../upstream/clients.js";
import type { Connection } from "./connection.js";
import type { Send } from "./transport.js";

/** A client writes as soon as it has started the gate, so only a person at a terminal makes it wait this long. */
const FIRST_MESSAGE_MS = 200;

/** Looks at the client's first message without taking it, so that servers need not be started a second time for it. */
export async function peekAtClient(input: Readable): Promise<Introduction | undefined> {
  try {
    await once(input, "readable", { signal: AbortSignal.timeout(FIRST_MESSAGE_MS) });
    const chunk = input.read() as Buffer;
    const [line = ""] = chunk.toString().split("\n", 1);
    input.unshift(chunk);
    const { method, params } = JSON.parse(line) as { method: unknown; params: JsonObject };
    const abilities = abilitiesIn(metaOf(params)[META.capabilities] ?? params["capabilities"]);
    return { abilities, isStateless: isStateless(method, params) };
  } catch {
    return undefined;
  }
}

/** Serves one client on a pair of streams. Resolves once that client has gone. */
export async function serveStdio(open: (send: Send) => Connection, input: Readable, output: Writable): Promise<void> {
  const write = (message: object): void => void output.write(`${stringifyExactly(message)}\n`);
  const connection = open(write);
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
    finished(input, { writable: false }, resolve);
    output.on("error", resolve);
  });
  connection.windDown();
  // A script may close its end right after its last request, and still read the answers.
  await withinGrace(unanswered);
  connection.transport.stop();
  await Promise.all(unanswered);
  await connection.close();
}
