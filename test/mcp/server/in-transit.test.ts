import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { GATEHOUSE } from "../../support/command.js";
import { TRANSPORTS, afterThisTest, codesOf, overStdio, soon, textOf } from "../clients.js";
import { ALLOW_ALL, saying, tool, workspace } from "../workspace.js";

for (const [transport, connect] of Object.entries(TRANSPORTS)) {
  describe(`a call to the user's own server, over ${transport}`, () => {
    it("keeps its _meta and its progress, and loses the gate's stamps", async () => {
      const result = { ...saying("ok"), _meta: { "com.example/cost": 3 }, unheardOf: true };
      const error = { code: -32050, message: "Quota spent.", data: { retryAfter: 5 } };
      const tools = [
        tool("slow", { does: "progress" }),
        tool("rich", { answer: { result } }),
        tool("failing", { answer: { error } }),
      ];
      const folder = workspace(
        { own: { tools } },
        { host: { channels: ["sms"] }, tools: { slow: { target: "own", channel: "sms" } } },
      );
      const client = await connect(folder);
      const meta = { progressToken: "p", "com.example/trace": { a: 1 } };
      const forged = { "io.modelcontextprotocol/channel-policy-attestation": { mac: "00" } };

      assert.equal(textOf(await client.call("slow", {}, { ...meta, ...forged })), "done");
      const { aiInvocation: _receipt, ...passedOn } = folder.heard("own")[0].params._meta;
      assert.deepEqual(passedOn, meta);
      assert.deepEqual(
        client.told("notifications/progress").map(({ params }) => params),
        [1, 2].map((progress) => ({ progressToken: "p", progress, total: 2 })),
      );
      assert.deepEqual((await client.call("rich")).result, result);
      assert.deepEqual((await client.call("failing")).error, error);
    });

    it("never has a value changed, on the way in or out", async () => {
      const inputSchema = { type: "object", properties: { id: {} } };
      const result = { content: [], structuredContent: { id: "raw:9007199254740993" } };
      const folder = workspace({ own: { tools: [tool("get", { answer: { result } }, { inputSchema })] } });
      const client = await connect(folder);
      const sendRaw = (args) => {
        const answer = client.answerTo(1);
        client.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get","arguments":${args}}}`);
        return answer;
      };

      for (const id of ["9007199254740993", "-9007199254740993", '[{"a":1e999}]'])
        assert.match((await sendRaw(`{"id":${id}}`)).error.message, /send it as a string/);
      for (const args of ['{"__proto__":{"id":1}}', '{"id":"\\ud800"}']) assert.ok((await sendRaw(args)).error);
      assert.deepEqual(folder.heard("own"), []);

      await sendRaw('{"id":"9007199254740993"}');
      assert.deepEqual(folder.heard("own")[0].params.arguments, { id: "9007199254740993" });
      assert.match(client.lines.at(-1), /"id":9007199254740993\}/);
    });

    it("is cancelled under the server's own id, gets no answer, and has an unknown outcome", async () => {
      const folder = workspace({ own: { tools: [tool("slow", { does: "hang" }), tool("echo")] } });
      const client = await connect(folder, ["--audit", "calls.jsonl"]);
      await client.call("echo");
      client.send({ id: 0, method: "tools/call", params: { name: "slow" } });
      const { id, params } = await soon(() => folder.heard("own")[1] ?? assert.fail());
      assert.deepEqual(params.arguments, {});
      client.send({ method: "notifications/cancelled", params: { requestId: 0 } });

      await soon(() => assert.equal(folder.heard("own", "notifications/cancelled")[0].params.requestId, id));
      assert.deepEqual(codesOf(await client.call("slow")), ["outcome_unresolved"]);
      const { executed, pending } = folder.records("calls.jsonl").findLast(({ wire }) => wire.id === 0);
      assert.deepEqual({ executed, pending }, { executed: null, pending: false });
      assert.ok(!client.received.some((message) => message.id === 0));
      assert.equal(folder.heard("own", "started").length, 1);
    });
  });
}

describe("a denial of a call to the user's own server", () => {
  for (const form of ["error", "result"]) {
    it(`can be read as ${form} by the SDK's client, though the tool has an outputSchema`, async () => {
      const outputSchema = { type: "object", properties: { sum: { type: "number" } }, required: ["sum"] };
      const rules = [{ id: "no", verdict: "BLOCK", reason: "Not on Fridays." }];
      const { cwd } = workspace({ own: { tools: [tool("add", {}, { outputSchema })] } }, { rules });
      const client = new Client({ name: "test", version: "1" });
      afterThisTest(() => client.close());
      const args = [GATEHOUSE, "serve", "--denials", form];
      await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, stderr: "ignore" }));
      await client.listTools();
      const said = await client.callTool({ name: "add" }).then(
        ({ isError, content }) => `${isError ? "result" : "success"}: ${content[0].text}`,
        ({ message }) => `error: ${message}`,
      );
      assert.match(said, new RegExp(`^${form}: .*Not on Fridays`));
    });
  }

  it("names the rule, its line and the cause when a rule reads an absent argument", async () => {
    const rules = [ALLOW_ALL, { id: "no-shouting", when: 'args.text.endsWith("!")', verdict: "BLOCK" }];
    const folder = workspace({ own: { tools: [tool("echo")] } }, { rules });
    const line = folder.read("gatehouse.yaml").split("no-shouting")[0].split("\n").length;
    const client = await overStdio(folder);
    const { error } = await client.call("echo");
    assert.equal(error.data.authorizationDenial.classification, "policy_blocked");
    assert.match(error.message, new RegExp(`no-shouting.*\\b${line}\\b.*text`));
    assert.deepEqual(await client.toolNames(), ["echo"]);
  });
});
