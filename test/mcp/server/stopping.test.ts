import assert from "node:assert/strict";
import { gatehouse } from "../../support/command.js";
import { TRANSPORTS, codesOf, overStdio, soon, textOf } from "../clients.js";
import { tool, workspace } from "../workspace.js";

const AUDITED = ["--audit", "audit.jsonl"];

for (const [transport, connect] of Object.entries(TRANSPORTS)) {
  describe(`a gate that is told to stop, over ${transport}`, () => {
    it("gives each open call an answer and a final line", async function () {
      if (process.platform === "win32") this.skip();
      const rules = [
        { id: "all", verdict: "ALLOW" },
        { id: "ask", tools: ["asks"], verdict: "ESCALATE" },
      ];
      const folder = workspace({ a: { tools: [tool("hangs", { does: "hang" }), tool("asks")] } }, { rules });
      const client = await connect(folder, AUDITED, { capabilities: { elicitation: {} } });
      const answers = Promise.all([client.call("hangs"), client.call("asks")]);
      await soon(() => assert.deepEqual([folder.heard("a").length, client.told("elicitation/create").length], [1, 1]));
      client.gate.child.kill("SIGTERM");

      const [sent, waiting] = await answers;
      assert.equal(sent.error.data.outcome.code, "PROVIDER_OUTCOME_UNKNOWN");
      assert.ok(codesOf(waiting).includes("approval_required"));
      assert.deepEqual(await client.gate.exited, [0, null]);
      const final = folder.records("audit.jsonl").filter(({ pending }) => !pending);
      assert.deepEqual(Object.fromEntries(final.map((record) => [record.tool, record.executed])), {
        hangs: null,
        asks: false,
      });
    });
  });
}

describe("a gate that is killed during a call", () => {
  const env = { TEAM: "platform-team" };
  const args = { text: env.TEAM };

  it("holds the call back after a restart, with a variable's value in its target, until a person releases it", async () => {
    const entry = { env: { TEAM: "${env:TEAM}" } };
    const folder = workspace(
      { a: { entry, tools: [tool("post", { does: "hang" })] } },
      { tools: { post: { target: "team:{text}" } } },
    );
    const first = await overStdio(folder, AUDITED, { env });
    void first.call("post", args);
    await soon(() => assert.equal(folder.heard("a").length, 1));
    const release = (...ids) => gatehouse(["audit", "release", "audit.jsonl", ...ids], folder);
    assert.match(release().stdout, /^No call has an unknown outcome/);
    first.gate.child.kill("SIGKILL");
    await first.gate.exited;

    folder.offer("a", { tools: [tool("post")] });
    const second = await overStdio(folder, AUDITED, { env });
    assert.deepEqual(codesOf(await second.call("post", args)), ["outcome_unresolved"]);
    assert.equal(folder.heard("a").length, 1);

    const [, id] = /^(\S+) .* post \{"text":"\[secret TEAM\]"\}$/m.exec(release().stdout);
    const mistyped = release(id, "other");
    assert.deepEqual([mistyped.status, codesOf(await second.call("post", args))], [2, ["outcome_unresolved"]]);
    assert.equal(release(id).status, 0);
    assert.equal(textOf(await second.call("post", args)), JSON.stringify(args));
    assert.equal(folder.records("audit.jsonl").findLast((record) => record.id === id).reconciliation, "released");
  });
});
