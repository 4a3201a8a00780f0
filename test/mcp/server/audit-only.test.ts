import assert from "node:assert/strict";
import { overStdio, textOf } from "../clients.js";
import { GUARDED, tool, workspace } from "../workspace.js";

describe("gatehouse serve --mode audit-only", () => {
  it("runs what it would have stopped, asks nobody, and says on every row that nothing is enforced", async () => {
    const folder = workspace(
      { own: { tools: [tool("echo"), tool("send"), tool("loose")] } },
      { tools: { send: GUARDED, loose: null } },
    );
    const args = ["--mode", "audit-only", "--audit", "calls.jsonl"];
    const client = await overStdio(folder, args, { capabilities: { elicitation: {} } });
    const names = await client.toolNames();
    assert.deepEqual(names, ["echo", "send", "loose"]);
    for (const name of names)
      assert.equal(textOf(await client.call(name, { text: `${name}@a.example` })), `{"text":"${name}@a.example"}`);
    await client.leave();

    const finished = folder.records("calls.jsonl").filter(({ pending }) => !pending);
    assert.deepEqual(
      finished.map(({ verdict, executed, enforced }) => [verdict, executed, enforced]),
      ["ALLOW", "ESCALATE", "REFUSED"].map((verdict) => [verdict, true, false]),
    );
    const rows = client.gate.stderr.split("\n").filter((line) => /^  \S.* (?:echo|send|loose) /.test(line));
    assert.equal(rows.length, 3, client.gate.stderr);
    for (const row of rows) assert.match(row, /nothing is enforced/);
  });

  it("still runs no call that it cannot pass on unchanged", async () => {
    const folder = workspace({ own: { tools: [tool("echo"), tool("loose")] } }, { tools: { loose: null } });
    const client = await overStdio(folder, ["--mode", "audit-only"]);
    for (const name of ["echo", "loose"])
      for (const args of [{ text: 2 ** 60 }, "text"]) assert.ok((await client.call(name, args)).error);
    assert.deepEqual(folder.heard("own"), []);
  });
});
