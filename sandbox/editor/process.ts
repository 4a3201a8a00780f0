// The sandbox as the extension runs it: a child process that answers over Node's IPC channel.
import { keepHeapSmall } from "../util/small-heap.js";
import { messageOf } from "../util/text.js";
import { InputError } from "../yaml/problem.js";
import { EditorBackend } from "./backend.js";
import { type Emit, type Handlers, REQUESTS, requestSchema } from "./protocol.js";

export function editorCommand(): number {
  if (!process.send) throw new InputError("This command is for the VS Code extension to run.");
  keepHeapSmall();
  // A send fails once the editor has gone. With no callback, that would end this process before its log is complete.
  const send = (message: object): void => void process.send?.(message, undefined, undefined, () => {});
  const emit: Emit = (event, payload) => send({ event, payload });
  let backend: EditorBackend | undefined;
  const underWay = new Map<number, AbortController>();
  const own: Pick<Handlers, "start" | "cancel"> = {
    async start(params) {
      backend ??= await EditorBackend.open(params, emit);
      return null;
    },
    cancel({ id }) {
      underWay.get(id)?.abort(new Error("It was cancelled."));
      return null;
    },
  };

  async function answer(message: unknown): Promise<void> {
    const { id, method, params } = requestSchema.parse(message);
    const work = new AbortController();
    underWay.set(id, work);
    try {
      const handler = (method === "start" || method === "cancel" ? own[method] : backend?.handlers[method]) as
        | ((params: unknown, cancelled: AbortSignal) => unknown)
        | undefined;
      if (!handler) throw new Error("The sandbox has not started yet.");
      send({ id, result: await handler(REQUESTS[method].params.parse(params), work.signal) });
    } catch (error) {
      send({
        id,
        error: { message: messageOf(error), at: error instanceof InputError ? error.problems[0] : undefined },
      });
    } finally {
      underWay.delete(id);
    }
  }

  process.on("message", (message) => void answer(message));
  // The channel closes when the extension stops the sandbox, and also when the editor dies.
  let closing: Promise<unknown> | undefined;
  for (const event of ["disconnect", "SIGTERM", "SIGINT"])
    process.once(event, () => void (closing ??= Promise.resolve(backend?.close()).finally(() => process.exit())));
  return 0;
}
