import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { type CallToolRequest, type JSONRPCMessage, McpError, ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import manifest from "../../../package.json" with { type: "json" };
import type { JsonObject } from "../../util/json.js";
import { Connection, type ConnectionOptions } from "./connection.js";

// A call may rest at a breakpoint for as long as a person likes.
const NO_TIMEOUT_MS = 2 ** 31 - 1;

export interface LocalClient {
  /** Resolves once the server has answered, with a result or with an error. */
  callTool(params: JsonObject): Promise<void>;
  close(): Promise<void>;
}

/** The SDK's own client, joined to a gated server in this process. Every message crosses as text, as on a wire. */
export async function connectLocalClient(options: ConnectionOptions): Promise<LocalClient> {
  const toClient = (message: object): void =>
    transport.onmessage?.(JSON.parse(JSON.stringify(message)) as JSONRPCMessage);
  const connection = new Connection(options, toClient);
  const transport: Transport = {
    start: async () => {},
    send: async (message) =>
      void connection.transport.receive(JSON.stringify(message)).then((response) => response && toClient(response)),
    close: async () => {
      await connection.close();
      transport.onclose?.();
    },
  };

  const client = new Client({ name: "gatehouse-replay", version: manifest.version });
  await client.connect(transport);
  return {
    async callTool(params) {
      try {
        await client.request({ method: "tools/call", params } as CallToolRequest, ResultSchema, {
          timeout: NO_TIMEOUT_MS,
        });
      } catch (error) {
        if (!(error instanceof McpError)) throw error;
      }
    },
    close: () => client.close(),
  };
}
