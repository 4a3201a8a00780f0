// Streamable HTTP on 127.0.0.1. Each session is a connection of its own, and so is each stateless client.
import { once } from "node:events";
import { type IncomingMessage, type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parseNotingDigits } from "../../../util/exact-numbers.js";
import { isJsonObject } from "../../../util/json.js";
import { withinGrace } from "../../../util/signals.js";
import { messageOf } from "../../../util/text.js";
import {
  INVALID_REQUEST,
  MAX_MESSAGE_BYTES,
  type RequestId,
  errorResponse,
  isRequestId,
  notJsonResponse,
  tooLargeResponse,
} from "../../jsonrpc.js";
import { HANDSHAKE_REVISIONS, STATELESS_REVISION, isStateless } from "../../revisions.js";
import type { Connection } from "../connection.js";
import type { Send } from "../transport.js";
import { MCP_PATH, type Refused, admissionProblem } from "./admission.js";
import { Reply, takesEvents } from "./reply.js";
import { MAX_SESSIONS, Sessions } from "./sessions.js";

export interface HttpListener {
  url: string;
  port: number;
  close(): Promise<void>;
}

/** Port 0 takes any free one. A null token lets every local program in. */
export async function serveHttp(
  open: (send: Send) => Connection,
  port: number,
  token: string | null,
): Promise<HttpListener> {
  const sessions = new Sessions(open);
  const underWay = new Set<Promise<void>>();
  const server = createServer((request, response) => {
    const refused = admissionProblem(request, token);
    if (refused) return refuse(response, refused);
    const handled: Promise<void> = handle(request, response, sessions)
      .catch((error: unknown) => refuse(response, [500, `Gatehouse failed on this request: ${messageOf(error)}`]))
      .finally(() => underWay.delete(handled));
    return void underWay.add(handled);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  const address = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${address.port}${MCP_PATH}`,
    port: address.port,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const connection of sessions.connections) connection.windDown();
      await withinGrace(underWay);
      for (const connection of sessions.connections) connection.transport.stop();
      await withinGrace(underWay);
      await sessions.endAll();
      // Answers may still be on their way out.
      server.closeIdleConnections();
      await withinGrace([closed]);
      server.closeAllConnections();
      await Promise.all(underWay);
    },
  };
}

async function handle(request: IncomingMessage, response: ServerResponse, sessions: Sessions): Promise<void> {
  const { method = "", headers } = request;
  if (!["POST", "GET", "DELETE"].includes(method))
    return refuse(response.setHeader("allow", "GET, POST, DELETE"), [405, "Use POST."]);
  if (method === "POST" && !/^application\/json\b/i.test(headers["content-type"] ?? ""))
    return refuse(response, [415, "The Content-Type has to be application/json."]);

  const body = method === "POST" ? await readBody(request) : "";
  if (body === undefined) return new Reply(response).end(tooLargeResponse(), 413);

  const message = parsed(body);
  const envelope = isJsonObject(message) ? message : {};
  const givenId = headers["mcp-session-id"];
  const version = headers["mcp-protocol-version"];
  if (method === "POST" && (version === STATELESS_REVISION || isStateless(envelope["method"], envelope["params"]))) {
    if (message === undefined) return new Reply(response).end(notJsonResponse(), 400);
    return (await import("./stateless.js")).answerAlone(message, headers, response, sessions);
  }
  if (version === STATELESS_REVISION) return refuse(response.setHeader("allow", "POST"), [405, "Use POST."]);

  const isInitialize = givenId === undefined && envelope["method"] === "initialize";
  const refuseRequest = (refused: Refused): void => refuse(response, refused, [envelope["id"]].find(isRequestId));
  if (!isInitialize && version !== undefined && !HANDSHAKE_REVISIONS.includes(String(version))) {
    const spoken = [STATELESS_REVISION, ...HANDSHAKE_REVISIONS].join(", ");
    return refuseRequest([400, `This gate speaks the protocol versions ${spoken}.`]);
  }
  if (!isInitialize && givenId === undefined)
    return refuseRequest([400, "Send initialize first, and its Mcp-Session-Id header with each later request."]);

  const id = isInitialize ? sessions.begin() : String(givenId);
  if (id === undefined) return refuseRequest([503, `The limit of ${MAX_SESSIONS} busy sessions is reached.`]);
  const session = sessions.use(id);
  if (!session) return refuseRequest([404, "This session has ended. Send initialize again."]);

  const { connection } = session;
  if (isInitialize) connection.setListening(false);
  const reply = new Reply(response, { "mcp-session-id": id });
  if (method === "DELETE") return sessions.end(id).then(() => reply.end(undefined, 200));
  if (method === "GET") {
    session.stream?.end();
    session.stream = reply;
    response.on("close", () => {
      if (session.stream !== reply) return;
      session.stream = undefined;
      connection.setListening(false);
    });
    reply.startStream();
    return connection.setListening(true);
  }

  if (message === undefined) return reply.end(notJsonResponse(), 400);
  const send: Send = (related) => (takesEvents(headers) ? reply : session.stream)?.sendEvent(related);
  // No stream can be resumed here. The client may well send the call again, so it must not run unheard.
  response.on("close", () => connection.transport.abandon(send));
  session.openRequests++;
  const answer = await connection.transport.receiveParsed(message, send).finally(() => session.openRequests--);
  return reply.end(answer, isJsonObject(answer) && answer["id"] === null ? 400 : undefined);
}

function refuse(response: ServerResponse, [status, message]: Refused, id: RequestId | null = null): void {
  const headers = status === 401 ? { "www-authenticate": "Bearer" } : {};
  new Reply(response, headers).end(errorResponse(id, INVALID_REQUEST, message), status);
}

/** Undefined as soon as it passes the limit. The rest is read and dropped, so that the connection lives on. */
function readBody(request: IncomingMessage): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    if (Number(request.headers["content-length"]) > MAX_MESSAGE_BYTES) resolve(undefined);
    request.on("data", (chunk: Buffer) => {
      length += chunk.length;
      if (length <= MAX_MESSAGE_BYTES) chunks.push(chunk);
      else resolve(void chunks.splice(0));
    });
    request.on("end", () => resolve(new TextDecoder().decode(Buffer.concat(chunks)))).on("error", reject);
  });
}

/** Undefined if it is not JSON. */
function parsed(body: string): unknown {
  try {
    return parseNotingDigits(body);
  } catch {
    return undefined;
  }
}
