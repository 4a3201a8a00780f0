import { LATEST_PROTOCOL_VERSION } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { resultOf } from "./listing.js";
import type { Peer } from "./peer.js";

const initializeResultSchema = z.object({
  protocolVersion: z.string(),
  capabilities: z.record(z.string(), z.unknown()).catch({}),
  instructions: z.string().optional().catch(undefined),
});
export type InitializeResult = z.infer<typeof initializeResultSchema>;

export async function initialize(peer: Peer, timeoutMs: number): Promise<InitializeResult> {
  const clientInfo = { name: "gatehouse", version: manifest.version };
  const params = { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo };
  const initialized = initializeResultSchema.safeParse(
    resultOf("initialize", await peer.request("initialize", params, { timeoutMs })),
  ).data;
  if (!initialized) throw new Error("The server's answer to initialize names no protocol version.");
  peer.link.useProtocolVersion?.(initialized.protocolVersion);
  await peer.link.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  return initialized;
}
