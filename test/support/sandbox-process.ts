// The sandbox as the extension runs it, with no editor.
import { fork } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { GATEHOUSE } from "./command.js";
import { tempFolder } from "./temp-folder.js";

export async function startSandbox(folder, listen = () => {}, storage = tempFolder(), forkOptions = {}) {
  const child = fork(GATEHOUSE, ["editor"], { execArgv: [], ...forkOptions });
  const events = new EventEmitter();
  child.on("message", (message) => events.emit(message.event ?? `answer ${message.id}`, message.payload ?? message));
  child.on("exit", (code) => {
    if (events.listenerCount("error") > 0) events.emit("error", new Error(`The sandbox ended with ${code}.`));
  });
  listen(events);
  let lastId = 0;
  async function request(method, params = null, cancelled?: AbortSignal) {
    const id = ++lastId;
    child.send({ id, method, params });
    cancelled?.addEventListener("abort", () => void request("cancel", { id }));
    const [{ result, error }] = await once(events, `answer ${id}`);
    if (error) throw new Error(error.message);
    return result;
  }
  await request("start", { folder, storage, watched: false, trusted: true });
  return { child, events, request, close: () => child.disconnect() };
}
