// Your own MCP server, with each call behind McpGuard.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { McpGuard, createLocalAuthority } from "mcp-gatehouse";
import * as z from "zod";

const argumentsSchema = z.object({ customerId: z.string(), amount: z.number().positive() });
const names = { tool: "refund", action: "refund", system: "crm", operation: "refund" };
const binding = { ...names, target: "crm:customer:{customerId}", consequential: ["amount"], argumentsSchema };

const guard = new McpGuard({
  tools: [{ binding, invoke: ({ customerId, amount }) => `Refunded ${amount.toFixed(2)} to ${customerId}.` }],
  ...createLocalAuthority({ decide: ({ action }) => (Number(action.parameters["amount"]) > 500 ? "BLOCK" : "ALLOW") }),
  tenantId: "example-shop",
  actor: { id: "support-agent", type: "AI_AGENT" },
});

// The low-level Server, because McpServer drops unknown arguments before a guard could refuse them.
const server = new Server({ name: "refunds", version: "1.0.0" }, { capabilities: { tools: {} } });
const tools = [{ name: "refund", inputSchema: z.toJSONSchema(argumentsSchema) }];
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
  const outcome = await guard.guard({ tool: params.name, arguments: params.arguments });
  const text = outcome.executed ? String(outcome.result) : `${outcome.reason}: ${outcome.message}`;
  return { content: [{ type: "text", text }], isError: !outcome.executed };
});
await server.connect(new StdioServerTransport());
