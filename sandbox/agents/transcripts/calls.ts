import { createHash } from "node:crypto";
import type { Json } from "../../util/json.js";
import type { AgentCall, AgentEvent } from "../agent-event.js";
import { allText } from "../loose-json.js";
import { saw } from "../typed-by-person.js";

/** Pairs results with calls. It keeps a call only until its result, so that memory stays flat. */
export class OpenCalls {
  readonly #byId = new Map<string, AgentCall>();

  get(id: string): AgentCall | undefined {
    return this.#byId.get(id);
  }

  called({ id, ...rest }: AgentCall, at: number | undefined): AgentEvent[] {
    const call = id ? { id, ...rest } : rest;
    if (id) this.#byId.set(id, call);
    return [{ type: "called", call, ...(at !== undefined && { at }) }];
  }

  /** The model read a result even if the line with its call is lost. */
  answered(id: string, output: Json, isError: boolean): AgentEvent[] {
    const call = this.#byId.get(id);
    if (!call) return saw("the result of an unknown call", allText(output));
    this.#byId.delete(id);
    return [answer(call, output, isError)];
  }
}

export function answer(call: AgentCall, output: Json, isError: boolean): AgentEvent {
  return { type: "answered", call, output, ...(isError && { isError }) };
}

/** Tells whether it is given these values for the first time. It keeps only their digest. */
export function firstTimes(): (...values: (Json | undefined)[]) => boolean {
  const digests = new Set<string>();
  return (...values) => {
    const digest = createHash("sha256").update(JSON.stringify(values)).digest().toString("latin1", 0, 16);
    return digests.size < digests.add(digest).size;
  };
}
