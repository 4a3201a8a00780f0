// The SDK's server with one tool, which checks and logs nothing.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";

let sent = 0;
const server = new McpServer({ name: "bare", version: "1.0.0" });
server.registerTool("send_sms", { inputSchema: { to: z.string(), body: z.string() } }, ({ to }) => {
  const data = { status: "sent", id: `sms-${++sent}`, to };
  return { content: [{ type: "text", text: JSON.stringify(data) }], structuredContent: data };
});
void server.connect(new StdioServerTransport());
