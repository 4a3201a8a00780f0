// An SDK proxy that checks nothing, before the server whose file it is given.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const info = { name: "proxy", version: "1.0.0" };
const upstream = new Client(info);
const server = new Server(info, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => upstream.listTools());
server.setRequestHandler(CallToolRequestSchema, ({ params }) => upstream.callTool(params));
void upstream
  .connect(new StdioClientTransport({ command: process.execPath, args: [process.argv[2]] }))
  .then(() => server.connect(new StdioServerTransport()));
process.stdin.on("end", () => void upstream.close());
