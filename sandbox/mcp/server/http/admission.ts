// Who may speak to the port at all. Any web page and any local program can reach 127.0.0.1.
import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { sha256Hex } from "../../../intent/canonical.js";
import { listOf } from "../../../util/text.js";

export const MCP_PATH = "/mcp";

export type Refused = [status: number, message: string];

export function admissionProblem(
  { headers, url = "", socket }: IncomingMessage,
  token: string | null,
): Refused | undefined {
  const ours = ["127.0.0.1", "localhost"].map((host) =>
    socket.localPort === 80 ? host : `${host}:${socket.localPort}`,
  );
  if (!ours.includes(headers.host?.toLowerCase() ?? ""))
    return [403, `The Host header has to be ${listOf(ours, "or")}.`];
  if (headers.origin !== undefined && !ours.some((host) => headers.origin?.toLowerCase() === `http://${host}`))
    return [403, "A page of another origin may not call this gate."];
  if (token !== null && !isSame(/^Bearer +(.*)$/i.exec(headers.authorization ?? "")?.[1] ?? "", token))
    return [401, "Send the gate's token in the header Authorization: Bearer <token>."];
  return [MCP_PATH, `${MCP_PATH}/`].includes(url.split("?", 1)[0] ?? "")
    ? undefined
    : [404, `MCP is served at ${MCP_PATH}.`];
}

export function newToken(): string {
  return randomBytes(32).toString("base64url");
}

function isSame(given: string, token: string): boolean {
  return timingSafeEqual(Buffer.from(sha256Hex(given)), Buffer.from(sha256Hex(token)));
}
