import assert from "node:assert/strict";
import { stringify } from "yaml";
import { parseExactly, stringifyExactly } from "../../../sandbox/util/exact-numbers.js";
import { gatehouse } from "../../support/command.js";
import { writeFiles } from "../../support/temp-folder.js";
import { TRANSPORTS, codesOf } from "../clients.js";
import { GUARDED, tool, workspace } from "../workspace.js";

const ID = "9007199254740993";

function withLargeAnswers() {
  const structuredContent = { id: `raw:${ID}`, ids: [`raw:${ID}`], quoted: ID };
  const tools = [
    tool("find", { answer: { result: { content: [], structuredContent } } }),
    tool("fail", { answer: { error: { code: 1, message: "No.", data: `raw:${ID}` } } }),
    tool("take", {}, { inputSchema: { type: "object", properties: { id: {}, deep: {}, small: {} } } }),
    tool("count", { does: "progress", steps: 1, extra: `raw:${ID}` }),
    tool("send"),
  ];
  return workspace({ own: { tools } }, { tools: { send: GUARDED } });
}

describe("an integer past 2^53", () => {
  for (const [transport, connect] of Object.entries(TRANSPORTS)) {
    it(`in arguments over ${transport} is refused, and logged as it was sent`, async () => {
      const folder = withLargeAnswers();
      const client = await connect(folder, ["--audit", "calls.jsonl"]);
      const answered = client.answerTo(1);
      const args = `{"id": ${ID}, "deep": [{"a": -${ID}}, 1e999, ${ID}.5], "small": 7}`;
      client.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"take","arguments":${args}}}`);
      assert.deepEqual([codesOf(await answered), folder.heard("own")], [["MCP_ARGUMENTS_INVALID"], []]);
      assert.deepEqual(folder.records("calls.jsonl")[0].arguments, {
        id: ID,
        deep: [{ a: `-${ID}` }, "1e999", `${ID}.5`],
        small: 7,
      });
    });

    it(`in an answer reaches a client over ${transport} as a number, and the log as its digits`, async () => {
      const folder = withLargeAnswers();
      const client = await connect(folder, ["--audit", "calls.jsonl"]);
      await client.call("find");
      assert.ok(client.lines.at(-1).includes(`{"id":${ID},"ids":[${ID}],"quoted":"${ID}"}`), client.lines.at(-1));
      await client.call("fail");
      assert.ok(client.lines.at(-1).includes(`"data":${ID}}`), client.lines.at(-1));
      await client.call("send", { text: ID });
      await client.call("count", {}, { progressToken: 1 });
      assert.ok(client.lines.at(-2).includes(`"extra":${ID}}`), client.lines.at(-2));

      const [found, failed, sent] = folder.records("calls.jsonl").filter(({ pending }) => !pending);
      assert.deepEqual(found.wire.answer.result.structuredContent, { id: ID, ids: [ID], quoted: ID });
      assert.equal(failed.wire.answer.error.data, ID);
      const { field, before, match } = sent.originEvidence.text[0].seen;
      assert.deepEqual([field, before, match], ["id", "", ID]);
      assert.equal(gatehouse(["audit", "verify", "calls.jsonl"], folder).status, 0);
    });
  }

  it("is told from text, beside any run of quotes and backslashes", () => {
    const texts = ["", "\\", `\\" ,${ID}`, `"\\\\", ${ID}`, "\n".repeat(4_000_000), "\\".repeat(4_000_000)];
    for (const text of texts) {
      const message = `[${JSON.stringify(text)},${ID},"${ID}",{"__proto__":${ID}}]`;
      assert.ok(stringifyExactly(parseExactly(message)) === message, text.slice(0, 30));
    }
  });

  it("in an answer is its digits in a replay's report, and in a step that pastes it", () => {
    const folder = withLargeAnswers();
    const steps = [
      { call: "find", as: "found" },
      { call: "take", args: { id: "${found.id}" } },
    ];
    writeFiles(folder.cwd, { "find.scenario.yaml": stringify({ version: 1, turns: [{ steps }] }) });
    const [found] = JSON.parse(gatehouse(["replay", "--json"], folder).stdout).scenarios[0].calls;
    assert.equal(found.wire.answer.result.structuredContent.id, ID);
    assert.deepEqual(folder.heard("own")[1].params.arguments, { id: ID });
  });
});
