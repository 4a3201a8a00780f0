// The way to one run of a server, whatever carries it.
import { parseExactly } from "../../util/exact-numbers.js";
import { type JsonObject, isJsonObject } from "../../util/json.js";

export const MAX_ANSWER_BYTES = 32 * 1024 * 1024;
export const SENT_TOO_MUCH = `sent a message larger than the limit of ${MAX_ANSWER_BYTES} bytes`;

/** What only HTTP needs of a request. */
export interface Sending {
  headers?: Record<string, string>;
  /** Fires once no answer is awaited any more. */
  over?: () => AbortSignal;
}

export interface Link {
  /** Rejects if no answer will come, and with `NotDispatchedError` only where the server cannot have taken the message. */
  send(message: JsonObject, sending?: Sending): Promise<void>;
  close(): Promise<void>;
  /** The handshake has settled on this revision. */
  greeted?(revision: string): void;
  /** Opens the way for messages that belong to no request. */
  listen?(): void;
}

export interface LinkEvents {
  /** `about` is the id of the request in whose answer it came, if the link can tell. */
  message(message: JsonObject, about?: unknown): void;
  /** Nothing more will come. `cause` finishes the sentence "The server …". */
  lost(cause: string): void;
  /** It takes no new requests, though open ones may still be answered. */
  retired(cause: string): void;
  /** Something broke on the way, and the server may or may not be there still. */
  doubt(): void;
  /** A message was too large, and nobody knows which request it answers. */
  overflowed(): void;
  log(line: string): void;
}

/** Those of a line, an event or a body. Text that is no JSON-RPC has none. */
export function messagesIn(text: string): JsonObject[] {
  try {
    return [parseExactly(text)].flat().filter(isJsonRpc);
  } catch {
    return [];
  }
}

function isJsonRpc(message: unknown): message is JsonObject {
  return isJsonObject(message) && message["jsonrpc"] === "2.0";
}
