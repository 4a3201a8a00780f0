// A model that makes the calls of a script, one after another, whatever their results are.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { tempFolder } from "../../support/temp-folder.js";
import type { Provider, ToolCall } from "./providers.js";

export const LAST_WORDS = "That was the whole script.";

export interface Step extends ToolCall {
  /** Runs between the result of the step before and this call. */
  before?: () => void | Promise<void>;
}

/** The steps in their order, each under a name by which a test finds its result. */
export type Script = Record<string, Step>;

export async function startModel(provider: Provider, script: Script) {
  const steps = Object.entries(script);
  const results: Record<string, string> = {};
  const faults: unknown[] = [];

  async function answer(request: IncomingMessage): Promise<string> {
    const given = provider.results(await json(request));
    for (const [index, result] of given.entries()) results[steps[index][0]] = textOf(result);
    const id = `step_${given.length}`;
    if (given.length === steps.length) return provider.say(LAST_WORDS, id);
    const [, step] = steps[given.length];
    await step.before?.();
    return provider.call(step, id);
  }

  const server = createServer((request, response) => {
    if (!provider.route.test(request.url!.split("?")[0])) return void response.writeHead(404).end();
    answer(request).then(
      (events) => response.writeHead(200, { "content-type": "text/event-stream" }).end(events),
      (error) => {
        faults.push(error);
        // After a 500 an agent would try again for minutes.
        response.writeHead(400).end();
      },
    );
  });
  // A socket in a file can be reached from another network namespace.
  const socket = join(tempFolder(), "model");
  await once(server.listen(socket), "listening");
  return { socket, results, faults, stop: () => server.close().closeAllConnections() };
}

function textOf(value: unknown): string {
  return typeof value === "object" && value !== null ? Object.values(value).map(textOf).join("\n") : String(value);
}
