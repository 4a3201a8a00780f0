import type { ChildProcess } from "node:child_process";
import type { CancellationToken, Disposable } from "vscode";
import {
  EVENTS,
  type EventName,
  type Method,
  type Params,
  REQUESTS,
  type Result,
  fromSandboxSchema,
} from "../sandbox/editor/protocol.js";
import { SandboxError } from "./sandbox-error.js";

/** A time limit in milliseconds. What may wait on a person or a breakpoint has null, or a way to cancel it. */
export type Limit = number | null | CancellationToken;

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The extension's end of the channel to one sandbox process. */
export class Channel {
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, Waiting>();
  #lastId = 0;

  constructor(
    child: ChildProcess,
    onEvent: (event: EventName, payload: unknown) => void,
    onGarbage: (error: unknown) => void,
  ) {
    this.#child = child;
    child.on("message", (raw) => {
      try {
        const message = fromSandboxSchema.parse(raw);
        if ("event" in message) onEvent(message.event, EVENTS[message.event].parse(message.payload));
        else if ("error" in message)
          this.#waiting.get(message.id)?.reject(new SandboxError(message.error.message, message.error.at));
        else this.#waiting.get(message.id)?.resolve(message.result);
      } catch (error) {
        onGarbage(error);
      }
    });
    child.on("disconnect", () => {
      for (const waiting of this.#waiting.values())
        waiting.reject(new SandboxError("The sandbox ended before it answered."));
    });
  }

  async request<Name extends Method>(method: Name, params: Params<Name>, limit: Limit = 30_000): Promise<Result<Name>> {
    const id = ++this.#lastId;
    let timer: NodeJS.Timeout | undefined;
    let listener: Disposable | undefined;
    try {
      const result = await new Promise((resolve, reject) => {
        this.#waiting.set(id, { resolve, reject });
        if (typeof limit === "number")
          timer = setTimeout(() => reject(new SandboxError("The sandbox does not answer. Restart it.")), limit);
        else listener = limit?.onCancellationRequested(() => this.request("cancel", { id }).catch(reject));
        this.#child.send(
          { id, method, params },
          (error) => error && reject(new SandboxError("The sandbox is not running.")),
        );
      });
      return REQUESTS[method].result.parse(result) as Result<Name>;
    } finally {
      clearTimeout(timer);
      listener?.dispose();
      this.#waiting.delete(id);
    }
  }
}
