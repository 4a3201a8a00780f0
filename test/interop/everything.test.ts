import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ProgressNotificationSchema, ResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { TOKEN, afterThisTest, httpGate } from "../mcp/clients.js";
import { workspace } from "../mcp/workspace.js";
import { GATEHOUSE } from "../support/command.js";
import { EVERYTHING } from "./installed.js";

const call = (name, args, _meta) => ["tools/call", { name, arguments: args, _meta }];
const REQUESTS = [
  ["tools/list"],
  call("echo", { message: "Grüße 👋\u2028" }),
  call("get-sum", { a: 0.1, b: 2 }),
  call("get-tiny-image"),
  call("get-annotated-message", { messageType: "error", includeImage: true }),
  call("get-resource-links", { count: 2 }),
  call("get-resource-reference", { resourceType: "Text", resourceId: -1 }),
  call("get-structured-content", { location: "Chicago" }),
  call("trigger-long-running-operation", { duration: 0.3, steps: 3 }, { progressToken: "p" }),
  ["resources/list"],
  ["resources/templates/list"],
  ["resources/read", { uri: "demo://resource/static/document/architecture.md" }],
  ["resources/read", { uri: "demo://nowhere" }],
  ["prompts/list"],
  ["prompts/get", { name: "args-prompt", arguments: { city: "Oslo" } }],
  [
    "completion/complete",
    { ref: { type: "ref/prompt", name: "completable-prompt" }, argument: { name: "department", value: "E" } },
  ],
];

async function transcriptOver(transport) {
  const client = new Client({ name: "test", version: "1" });
  afterThisTest(() => client.close());
  const progress = [];
  client.setNotificationHandler(ProgressNotificationSchema, ({ params }) => void progress.push(params));
  await client.connect(transport);
  const answers = [];
  for (const [method, params] of REQUESTS)
    answers.push(
      await client.request({ method, params }, ResultSchema).catch(({ code, message }) => ({ code, message })),
    );
  return { instructions: client.getInstructions(), answers, progress };
}

const overStdio = (args, cwd) => new StdioClientTransport({ command: process.execPath, args, cwd, stderr: "ignore" });

describe("server-everything behind the gate", () => {
  it("gives the same results and progress as it does directly, over stdio and HTTP", async function () {
    this.timeout(60_000);
    const direct = await transcriptOver(overStdio([EVERYTHING]));
    assert.equal(direct.progress.length, 3);
    assert.equal(direct.answers.filter((answer) => "code" in answer).length, 1);

    const tools = Object.fromEntries(direct.answers[0].tools.map(({ name }) => [name, { target: "everything" }]));
    const folder = workspace({ everything: { entry: { args: [EVERYTHING] } } }, { tools });
    assert.deepEqual(await transcriptOver(overStdio([GATEHOUSE, "serve"], folder.cwd)), direct);

    const { url } = await httpGate(folder);
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    assert.deepEqual(await transcriptOver(new StreamableHTTPClientTransport(new URL(url), { requestInit })), direct);
  });
});
