import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { gateServer } from "mcp-gatehouse";
import * as z from "zod";

const server = new McpServer({ name: "shop", version: "1.0.0" });
server.registerTool("refund", { inputSchema: { order: z.string(), amount: z.number() } }, ({ order, amount }) => ({
  content: [{ type: "text", text: `Refunded ${amount} on order ${order}.` }],
}));

await gateServer(server, { config: new URL("gatehouse.yaml", import.meta.url) });
await server.connect(new StdioServerTransport());
