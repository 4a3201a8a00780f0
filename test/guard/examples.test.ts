import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ROOT } from "../support/checkout.js";
import { tempFolder } from "../support/temp-folder.js";

// Run without the checkout's tsconfig.json, whose path mapping would lead to the source and not to the built library.
const example = (name) => [
  "node_modules/tsx/dist/cli.mjs",
  "--tsconfig",
  ".tools/tsconfig.types.json",
  `docs/examples/${name}.ts`,
];

describe("the library's examples", () => {
  it("put an McpServer behind a gatehouse.yaml, with nothing but messages on stdout", async () => {
    const client = new Client({ name: "test", version: "1" });
    const errors = [];
    Object.assign(client, { onerror: (error) => errors.push(error) });
    const env = { HOME: tempFolder(), XDG_STATE_HOME: tempFolder() };
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: example("gated-server"), cwd: ROOT, env }),
    );
    try {
      const refund = (amount) => client.callTool({ name: "refund", arguments: { order: "42", amount } });
      assert.equal((await refund(20)).content[0].text, "Refunded 20 on order 42.");
      await assert.rejects(refund(900), /denied.*large-refunds/);
      assert.deepEqual(errors, []);
    } finally {
      await client.close();
    }
  });

  it("guard an SDK server", async () => {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: example("guarded-server"), cwd: ROOT }),
    );
    try {
      const refund = async (args) =>
        (await client.callTool({ name: "refund", arguments: { customerId: "42", ...args } })).content[0].text;
      assert.equal((await client.listTools()).tools[0].name, "refund");
      assert.equal(await refund({ amount: 20 }), "Refunded 20.00 to 42.");
      assert.match(await refund({ amount: 900 }), /^DECISION_NOT_ALLOW/);
      assert.match(await refund({ amount: 20, approved: true }), /^MCP_ARGUMENTS_INVALID/);
    } finally {
      await client.close();
    }
  });

  it("join an interceptor and a gate", () => {
    assert.equal(
      execFileSync(process.execPath, example("host-and-gate"), { cwd: ROOT, encoding: "utf8" }),
      "+12025550117 ALLOW\n+12025550199 BLOCK\n",
    );
  });
});
