// The `requestState` of an `input_required` result. It goes through the client, so it is signed, bound to the exact
// request and good once. What it stands for stays here.
import { randomBytes, randomUUID } from "node:crypto";
import { type ServerContext, createRequestStateCodec } from "@modelcontextprotocol/server";
import { jcs, sha256Hex } from "../../../intent/canonical.js";
import { nestsDeeperThan } from "../../../record/answer.js";
import { type JsonObject, isJsonObject } from "../../../util/json.js";
import { MAX_MESSAGE_DEPTH } from "../../jsonrpc.js";
import type { ClientRequest } from "../transport.js";

/** A person may take this long over a question. */
export const STATE_LIFETIME_MS = 600_000;
const MAX_OPEN = 1000;

type Request = Pick<ClientRequest, "method" | "params">;

export interface Continuation {
  /** Takes the request that came back with the state. */
  resume(retry: ClientRequest): Promise<JsonObject | null>;
  /** None will come. */
  expire?(): void;
}

export class RequestStates {
  readonly #codec = createRequestStateCodec<{ id: string; request: string | undefined }>({
    key: randomBytes(32),
    ttlSeconds: STATE_LIFETIME_MS / 1000,
  });
  readonly #open = new Map<string, { continuation: Continuation; timer: NodeJS.Timeout }>();

  issue(request: Request, continuation: Continuation): Promise<string> {
    const id = randomUUID();
    this.#open.set(id, { continuation, timer: setTimeout(() => this.#expire(id), STATE_LIFETIME_MS).unref() });
    const [oldest] = this.#open.size > MAX_OPEN ? this.#open.keys() : [];
    if (oldest !== undefined) this.#expire(oldest);
    return this.#codec.mint({ id, request: digestOf(request) });
  }

  /** Uses the state up, or says what is wrong with it. One that comes with another request stays good for its own. */
  async redeem(state: unknown, retry: Request): Promise<Continuation | string> {
    // The codec wants a context only for a binding of its own.
    const signed = await this.#codec.verify(state as string, {} as ServerContext).catch(() => undefined);
    if (!signed) return "The requestState is not one that this gate gave out, or it has expired.";
    const digest = digestOf(retry);
    if (digest === undefined || digest !== signed.request)
      return "The requestState was given for another request, or for other arguments.";
    return this.#take(signed.id) ?? "The requestState has been used, and each works once.";
  }

  expireAll(): void {
    for (const id of this.#open.keys()) this.#expire(id);
  }

  #expire(id: string): void {
    this.#take(id)?.expire?.();
  }

  #take(id: string): Continuation | undefined {
    const { continuation, timer } = this.#open.get(id) ?? {};
    this.#open.delete(id);
    clearTimeout(timer);
    return continuation;
  }
}

/** Undefined for arguments that have no canonical form. */
function digestOf({ method, params }: Request): string | undefined {
  const { name = null, uri = null, arguments: args } = isJsonObject(params) ? params : ({} as JsonObject);
  try {
    return nestsDeeperThan(MAX_MESSAGE_DEPTH, args) ? undefined : sha256Hex(jcs([method, name, uri, args ?? {}]));
  } catch {
    return undefined;
  }
}
