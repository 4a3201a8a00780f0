import assert from "node:assert/strict";
import { httpGate, overStdio, soon, textOf } from "../mcp/clients.js";
import { GATES, officialClient } from "./official-clients.js";
import { officialWorkspace } from "./official-workspace.js";

const said = (result) => result.content[0].text;

describe("a server that speaks only 2026-07-28, behind the gate", function () {
  this.timeout(60_000);

  for (const revision of ["2025-11-25", "2026-07-28"])
    for (const [transport, gateFor] of Object.entries(GATES))
      for (const overHttp of [false, true])
        it(`serves the official client of ${revision} over ${transport}, from ${overHttp ? "HTTP" : "stdio"}`, async () => {
          const folder = await officialWorkspace({ overHttp, onlyStateless: true });
          const roots = [{ uri: "file:///project" }];
          const client = await officialClient(revision, await gateFor(folder), { roots });
          await client.listTools();

          const rounds = ["test_input_required_result_multiple_inputs", "test_input_required_result_multi_round"];
          assert.match(said(await client.call(rounds[0])), /"Ada".*"Sampled\.".*file:\/\/\/project/);
          assert.match(said(await client.call(rounds[1])), /"color":"red"/);
          assert.deepEqual(folder.ran(), rounds);
          assert.equal((await client.getPrompt({ name: "test_input_required_result_prompt" })).messages.length, 1);

          const routed = { region: " Köln\n", count: 3 };
          assert.equal(said(await client.call("routed", routed)), JSON.stringify(routed));
          const progress = [];
          await client.call("test_tool_with_progress", {}, { onprogress: (step) => progress.push(step.progress) });
          assert.deepEqual(progress.slice(0, 2), [0, 50]);
          assert.equal(said(await client.call("a_list")), "[1,2]");

          const uri = "test://static-text";
          if (revision === "2025-11-25") await client.subscribeResource({ uri });
          else await client.listen({ toolsListChanged: true, resourceSubscriptions: [uri] });
          await soon(async () => {
            for (const name of ["test_trigger_tool_change", "touch_resource"]) await client.call(name);
            assert.ok(client.told("notifications/tools/list_changed").length > 0, "No word of the tools.");
            assert.equal(client.told("notifications/resources/updated")[0]?.params.uri, uri);
          });
        });

  it("has answered, and leaves no hold, if its question cannot be put to anyone", async () => {
    const client = await overStdio(await officialWorkspace({ onlyStateless: true }), [], {
      capabilities: { sampling: {} },
    });
    client.answering("sampling/createMessage", "nonsense");
    for (const attempt of [1, 2])
      assert.match((await client.call("test_missing_capability")).error.message, /did not get to finish/, `${attempt}`);
  });
});

describe("a server that speaks both kinds of revision", () => {
  it("is spoken to with a handshake once clients of both kinds share it", async () => {
    const gate = await httpGate(await officialWorkspace());
    assert.equal(textOf(await (await gate.connect({}, { stateless: true })).call("era")), "stateless");
    assert.equal(textOf(await (await gate.connect()).call("era")), "handshake");
  });

  for (const overHttp of [false, true])
    it(`is spoken to as the client speaks, over ${overHttp ? "HTTP" : "stdio"}`, async () => {
      const folder = await officialWorkspace({ overHttp });
      assert.equal(textOf(await (await overStdio(folder)).call("era")), "handshake");
      assert.equal(textOf(await (await overStdio(folder, [], { stateless: true })).call("era")), "stateless");
    });
});
