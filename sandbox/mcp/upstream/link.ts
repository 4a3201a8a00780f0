// The way to one run of a server, whatever carries it.
import type { JsonObject } from "../../util/json.js";

export const MAX_ANSWER_BYTES = 32 * 1024 * 1024;
export const SENT_TOO_MUCH = `sent a message larger than the limit of ${MAX_ANSWER_BYTES} bytes`;

export interface Link {
  /** Rejects with `NotDispatchedError` only where the server cannot have taken the message. */
  send(message: JsonObject): Promise<void>;
  close(): Promise<void>;
  useProtocolVersion?(version: string): void;
}

export interface LinkEvents {
  message(message: JsonObject): void;
  /** Nothing more will come. `cause` finishes the sentence "The server …". */
  lost(cause: string): void;
  /** Something broke on the way, and the server may or may not be there still. */
  doubt(): void;
  log(line: string): void;
}
