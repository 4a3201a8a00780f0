// Pages from the real `gatehouse replay --html`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { gatehouse } from "../support/command.ts";
import { type Files, tempFolder } from "../support/temp-folder.ts";

export const SERVER_SECRET = "only-the-server-may-know";

const SERVER = `
import { createInterface } from "node:readline";
const results = {
  initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "own", version: "1" } },
  "tools/list": { tools: [{ name: "whoami", inputSchema: { type: "object" } }] },
  "tools/call": { content: [{ type: "text", text: process.env.TOKEN + " in " + process.cwd() }] },
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: results[method] ?? {} }));
}`;

/** A scenario that reaches a real tool, which answers with its secret and its folder. */
export const WITH_SERVER: Files = {
  "server.mjs": SERVER,
  "gatehouse.yaml": JSON.stringify({
    version: 1,
    extends: "demo",
    servers: { own: { command: process.execPath, args: ["./server.mjs"], env: { TOKEN: SERVER_SECRET } } },
    tools: { whoami: { server: "own", target: "own:self" } },
    rules: [{ id: "own", tools: ["whoami"], verdict: "ALLOW" }],
  }),
  "real.scenario.yaml": "version: 1\nturns: [{ user: Who am I?, steps: [{ call: whoami, expect: ALLOW }] }]",
};

export function exportedPage(args: string[], files: Files = {}): string {
  const cwd = tempFolder(files);
  const { status, stdout, stderr } = gatehouse(["replay", ...args, "--html", "page.html"], { cwd });
  assert.equal(status, 0, stdout + stderr);
  return join(cwd, "page.html");
}
