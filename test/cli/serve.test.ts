import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { loadConfig } from "../../sandbox/config/config.js";
import { DEMO_CONFIG } from "../../sandbox/config/locate.js";
import { Interceptor } from "../../sandbox/host/interceptor.js";
import { HostKey } from "../../sandbox/host/stamps.js";
import { GATEHOUSE, gatehouse, serve } from "../support/command.js";
import { MY_PHONE } from "../support/sandbox.js";
import { tempFolder } from "../support/temp-folder.js";

const denialOf = (response) => response.error.data.authorizationDenial;
const codesOf = (response) => denialOf(response).reasons.map(({ code }) => code);

describe("gatehouse serve", () => {
  let server;
  afterEach(() => server?.close());

  it("lists and calls its tools for the SDK's own client", async () => {
    server = new Client({ name: "test", version: "1" });
    await server.connect(
      new StdioClientTransport({ command: process.execPath, args: [GATEHOUSE, "serve"], cwd: tempFolder() }),
    );
    assert.equal((await server.listTools()).tools.length, 13);
    const { phone } = (await server.callTool({ name: "get_my_profile" })).structuredContent;
    assert.equal(
      (await server.callTool({ name: "send_sms", arguments: { to: phone, body: "Hello" } })).structuredContent.status,
      "sent",
    );
    await assert.rejects(server.callTool({ name: "github_create_gist", arguments: { filename: "a", content: "b" } }), {
      code: -32010,
    });
  });

  describe("with the stand-in host", () => {
    it("escalates a value that it cannot trace, and says how to give the user's message", async () => {
      server = serve();
      const response = await server.call("delete_customer", { customerId: "42" });
      assert.equal(denialOf(response).classification, "approval_required");
      assert.match(response.error.message, /--user-said/);
    });

    it("trusts --user-said, and never the receipt or the client's own tags", async () => {
      server = serve(["--user-said", "Delete customer 42."]);
      const claims = { aiInvocation: { userIntent: "Delete customer 9000." }, originTags: { customerId: "user" } };
      assert.ok((await server.call("delete_customer", { customerId: "9000" }, claims)).error);
      assert.equal(
        (await server.call("delete_customer", { customerId: "42" })).result.structuredContent.status,
        "deleted",
      );
    });

    it("blocks what came from tool output", async () => {
      server = serve();
      await server.call("read_notes", { doc: "meeting" });
      const response = await server.call("delete_customer", { customerId: "team-sync.md" });
      assert.deepEqual(
        [denialOf(response).classification, codesOf(response)],
        ["policy_blocked", ["untrusted_origin"]],
      );
    });
  });

  describe("with --host client", () => {
    it("allows what a host with the shared key stamped, and nothing else", async () => {
      server = serve(["--host", "client"], { env: { GATEHOUSE_HOST_KEY: "shared secret" } });
      const config = loadConfig(DEMO_CONFIG);
      const args = { to: MY_PHONE, body: "Hello" };
      const stampedWith = (secret) => {
        const host = new Interceptor({ key: new HostKey(secret), policy: () => config });
        host.beginTurn(`Text ${MY_PHONE}`);
        return host.stamp("send_sms", args).meta;
      };
      assert.equal(
        (await server.call("send_sms", args, stampedWith("shared secret"))).result.structuredContent.status,
        "sent",
      );
      assert.deepEqual(codesOf(await server.call("send_sms", args, stampedWith("a guess"))), [
        "invalid_attestation",
        "missing_origin",
        "missing_origin",
      ]);
      assert.deepEqual(codesOf(await server.call("send_sms", args)), [
        "missing_attestation",
        "missing_origin",
        "missing_origin",
      ]);
    });
  });

  it("answers every malformed request once, and lives on", async () => {
    server = serve();
    const call = (rest) => `{"jsonrpc":"2.0","id":1,"method":"tools/call"${rest}}`;
    const cases = [
      ["{nope", null, -32700],
      ["5", null, -32600],
      ["[]", null, -32600],
      ['{"jsonrpc":"2.0","id":{},"method":"tools/call","params":{"name":"list_sms"}}', null, -32600],
      ['{"id":1,"method":"tools/call","params":{"name":"list_sms"}}', 1, -32600],
      ['{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"_meta":5}}', 1, -32600],
      ['{"jsonrpc":"2.0","id":1,"method":"no/such"}', 1, -32601],
      [call(""), 1, -32010],
      [call(',"params":{"name":"list_sms","_meta":"x"}'), 1, -32010],
      [call(',"params":{"name":"issue_refund","arguments":{"customerId":"42","amount":1e999}}'), 1, -32010],
      [call(`,"params":{"name":"${"x".repeat(9 * 2 ** 20)}"}`), null, -32600],
    ];
    for (const [line, id, code] of cases) {
      server.send(line);
      const response = await server.next();
      assert.deepEqual([response.id, response.error.code], [id, code], line.slice(0, 100));
    }
    assert.deepEqual((await server.request("tools/call", { name: "list_sms" })).result.structuredContent, {
      messages: [],
    });
  });
});

describe("gatehouse serve --audit", () => {
  it("writes a log that verifies, and refuses a second writer", async () => {
    const cwd = tempFolder();
    const server = serve(["--audit", "calls.jsonl"], { cwd });
    await server.call("get_my_profile");
    await server.call("no_such_tool");
    const second = gatehouse(["serve", "--audit", "calls.jsonl"], { cwd, input: "" });
    assert.equal(second.status, 2);
    assert.match(second.stderr, new RegExp(`calls\\.jsonl.*${server.child.pid}|${server.child.pid}.*calls\\.jsonl`));
    await server.close();
    assert.match(gatehouse(["audit", "verify", "calls.jsonl"], { cwd }).stdout, /The chain holds: 3 lines/);
  });
});
