// One POST of revision 2026-07-28. It has no session, its headers repeat its body, and some errors have a status.
import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import type { Answer } from "../../../record/answer.js";
import { type JsonObject, isJsonObject } from "../../../util/json.js";
import { clip } from "../../../util/text.js";
import {
  HEADER_MISMATCH,
  INVALID_REQUEST,
  MISSING_CAPABILITY,
  errorAnswer,
  errorResponse,
  isRequestId,
} from "../../jsonrpc.js";
import { headerSays, mirroredIn } from "../../mirrored-headers.js";
import { META, STATELESS_REVISION, metaOf } from "../../revisions.js";
import { type Offer, nameIn } from "../offer.js";
import { METHODS, envelopeRefusal } from "../stateless/envelope.js";
import type { Send } from "../transport.js";
import { Reply, takesEvents } from "./reply.js";
import type { Sessions } from "./sessions.js";

export async function answerAlone(
  message: unknown,
  headers: IncomingHttpHeaders,
  response: ServerResponse,
  sessions: Sessions,
): Promise<void> {
  const reply = new Reply(response);
  if (!isJsonObject(message) || typeof message["method"] !== "string")
    return reply.end(errorResponse(null, INVALID_REQUEST, `In ${STATELESS_REVISION}, a POST holds one request.`), 400);
  const { id, method, params } = message;
  // A client of this revision cancels by hanging up, so no notification has anything to say.
  if (id === undefined && method !== "tools/call") return reply.end();
  const refuse = (refusal: Answer): void =>
    reply.end({ jsonrpc: "2.0", id: isRequestId(id) ? id : null, ...refusal }, 400);

  const protocolVersionHeader = headers["mcp-protocol-version"]?.toString();
  const unfit = envelopeRefusal(method, params, { protocolVersionHeader });
  if (unfit) return refuse(unfit);
  const name = nameIn(metaOf(params)[META.clientInfo]);
  const { transport, offer } = sessions.ofStatelessClient(name && clip(name, 200));
  const disagreement = headerRefusal(method, params as JsonObject, headers, offer);
  if (disagreement) return refuse(disagreement);

  const send: Send = (related) => (takesEvents(headers) ? reply.sendEvent(related) : undefined);
  response.on("close", () => transport.abandon(send));
  if (response.destroyed) return undefined;
  const answer = await transport.receiveAlone(message, send);
  const { code } = isJsonObject(answer?.["error"]) ? answer["error"] : ({} as JsonObject);
  const isBadRequest = code === MISSING_CAPABILITY || answer?.["id"] === null;
  return reply.end(answer, isBadRequest ? 400 : METHODS.includes(method) ? undefined : 404);
}

/** Something in front of the gate may go by the headers, so they must not tell it another story. */
function headerRefusal(method: string, params: JsonObject, headers: IncomingHttpHeaders, offer: Offer) {
  const { name } = params;
  const tool = method === "tools/call" && typeof name === "string" ? offer.toolNamed?.(name) : undefined;
  const expected = [
    ["MCP-Protocol-Version", STATELESS_REVISION],
    ...mirroredIn(method, params, tool?.inputSchema),
  ] as const;
  for (const [header, value] of expected) {
    const given = headers[header.toLowerCase()]?.toString();
    if (given === undefined) return errorAnswer(HEADER_MISMATCH, `The request lacks the header ${header}.`);
    if (!headerSays(given, value))
      return errorAnswer(HEADER_MISMATCH, `The header ${header} does not agree with the body.`);
  }
  return undefined;
}
