// The revisions of MCP that the gate speaks. The SDKs have these names too, but take long to load.
import manifest from "../../package.json" with { type: "json" };
import { type JsonObject, isJsonObject } from "../util/json.js";

/** It has no handshake and no session: each request says who sends it. */
export const STATELESS_REVISION = "2026-07-28";
export const LATEST_HANDSHAKE_REVISION = "2025-11-25";
export const HANDSHAKE_REVISIONS = [LATEST_HANDSHAKE_REVISION, "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"];

export const GATEHOUSE = { name: "gatehouse", version: manifest.version };

/** The keys that the stateless revision puts in `_meta`. Each is about one hop, so none is passed on. */
export const META = {
  version: "io.modelcontextprotocol/protocolVersion",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  logLevel: "io.modelcontextprotocol/logLevel",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  subscription: "io.modelcontextprotocol/subscriptionId",
} as const;

export function metaOf(holder: unknown): JsonObject {
  return isJsonObject(holder) && isJsonObject(holder["_meta"]) ? holder["_meta"] : {};
}

export function isStateless(method: unknown, params: unknown): boolean {
  return method === "server/discover" || META.version in metaOf(params);
}
