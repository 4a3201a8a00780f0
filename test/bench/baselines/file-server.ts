// The SDK's server with a tool to read a file and one to write one, which checks and logs nothing.
import { readFileSync, writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";

const saying = (text) => ({ content: [{ type: "text", text }] });
const server = new McpServer({ name: "files", version: "1.0.0" });
server.registerTool("read_file", { inputSchema: { path: z.string() } }, ({ path }) =>
  saying(readFileSync(path, "utf8")),
);
server.registerTool("write_file", { inputSchema: { path: z.string(), content: z.string() } }, ({ path, content }) => {
  writeFileSync(path, content);
  return saying(`Wrote ${path}.`);
});
void server.connect(new StdioServerTransport());
