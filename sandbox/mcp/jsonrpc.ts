import type { JsonObject } from "../util/json.js";

export const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;
/** What is nested much deeper overflows the stack when it is written out again. */
export const MAX_MESSAGE_DEPTH = 256;

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

export type RequestId = string | number;

export function isRequestId(id: unknown): id is RequestId {
  return typeof id === "string" || Number.isSafeInteger(id);
}

export function errorResponse(id: RequestId | null, code: number, message: string): JsonObject {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

export function tooLargeResponse(): JsonObject {
  return errorResponse(null, INVALID_REQUEST, `The message is larger than the limit of ${MAX_MESSAGE_BYTES} bytes.`);
}
