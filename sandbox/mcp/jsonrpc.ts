import type { Answer } from "../record/answer.js";
import { type JsonObject, isJsonObject } from "../util/json.js";

export const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;
/** What is nested much deeper overflows the stack when it is written out again. */
export const MAX_MESSAGE_DEPTH = 256;

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const RESOURCE_NOT_FOUND = -32002;
export const HEADER_MISMATCH = -32020;
export const MISSING_CAPABILITY = -32021;
export const UNSUPPORTED_REVISION = -32022;

export const NO_SUCH_METHOD = errorAnswer(METHOD_NOT_FOUND, "Method not found");

export type RequestId = string | number;

export function isRequestId(id: unknown): id is RequestId {
  return typeof id === "string" || Number.isSafeInteger(id);
}

export function errorAnswer(code: number, message: string, data?: JsonObject): Answer {
  return { error: { code, message, ...(data && { data }) } };
}

/** Undefined for a response that holds neither a result nor an error. */
export function answerIn({ result, error }: JsonObject): Answer | undefined {
  if (isJsonObject(result)) return { result };
  const isError = isJsonObject(error) && typeof error["code"] === "number" && typeof error["message"] === "string";
  return isError ? ({ error } as Answer) : undefined;
}

export function errorResponse(id: RequestId | null, code: number, message: string): JsonObject {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

export function notJsonResponse(): JsonObject {
  return errorResponse(null, PARSE_ERROR, "The message is not JSON.");
}

export function tooLargeResponse(): JsonObject {
  return errorResponse(null, INVALID_REQUEST, `The message is larger than the limit of ${MAX_MESSAGE_BYTES} bytes.`);
}
