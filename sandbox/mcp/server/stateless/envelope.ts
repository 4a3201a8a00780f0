// What makes a request fit for the stateless revision, and what that revision adds to an answer.
import { type InboundHttpRequest, classifyInboundRequest } from "@modelcontextprotocol/server";
import type { Answer } from "../../../record/answer.js";
import { changed } from "../../../util/exact-numbers.js";
import { type JsonObject, isJsonObject } from "../../../util/json.js";
import { INVALID_PARAMS, RESOURCE_NOT_FOUND, UNSUPPORTED_REVISION, errorAnswer } from "../../jsonrpc.js";
import { GATEHOUSE, HANDSHAKE_REVISIONS, META, STATELESS_REVISION, metaOf } from "../../revisions.js";

const CACHEABLE = [
  "server/discover",
  "tools/list",
  "prompts/list",
  "resources/list",
  "resources/templates/list",
  "resources/read",
];
export const METHODS = [...CACHEABLE, "tools/call", "prompts/get", "completion/complete", "subscriptions/listen"];

type Headers = Omit<InboundHttpRequest, "httpMethod" | "body">;

/** Undefined if the request can be served. */
export function envelopeRefusal(method: unknown, params: unknown, headers: Headers = {}): Answer | undefined {
  const meta = metaOf(params);
  const body = { jsonrpc: "2.0", id: 0, method, params: { _meta: meta } };
  const route = classifyInboundRequest({ httpMethod: "POST", ...headers, body });
  if (route.kind === "reject") return errorAnswer(route.code, route.message, route.data as JsonObject | undefined);
  const requested = meta[META.version];
  if (requested === undefined)
    return errorAnswer(INVALID_PARAMS, `The request's _meta needs ${META.version} and ${META.capabilities}.`);
  if (requested === STATELESS_REVISION) return undefined;
  const message = `This gate speaks ${STATELESS_REVISION}, and after initialize also ${HANDSHAKE_REVISIONS.join(", ")}.`;
  return errorAnswer(UNSUPPORTED_REVISION, message, { supported: [STATELESS_REVISION], requested });
}

export function inStatelessForm(method: string, answer: JsonObject | null): JsonObject | null {
  const { result, error } = answer ?? {};
  if (isJsonObject(error) && error["code"] === RESOURCE_NOT_FOUND && method === "resources/read")
    return { error: changed(error, { code: INVALID_PARAMS }) };
  if (!isJsonObject(result)) return answer;
  const resultType = result["resultType"] ?? "complete";
  // What the gate offers can change with any save of its configuration.
  const { ttlMs = 0, cacheScope = "private" } = result;
  const cached = resultType === "complete" && CACHEABLE.includes(method) && { ttlMs, cacheScope };
  const _meta = changed(metaOf(result), { [META.serverInfo]: GATEHOUSE });
  return { result: changed(result, { resultType, ...cached, _meta }) };
}
