import assert from "node:assert/strict";
import { CAPPED_HEAP, gatehouse } from "../../support/command.js";
import { codesOf, overStdio, soon, textOf } from "../clients.js";
import { tool, workspace } from "../workspace.js";

const tools = [
  tool("echo"),
  tool("slow", { does: "progress" }),
  tool("die", { does: "die" }),
  tool("hang", { does: "hang" }),
  tool("huge", { does: "huge" }),
  tool("large", { does: "huge", mebibytes: 12 }),
];

async function behindUrl({ path = "/mcp", ...entry } = {}) {
  const folder = workspace({ remote: { tools } });
  const port = await folder.listen("remote");
  folder.configure({ servers: { remote: { url: `http://127.0.0.1:${port}${path}`, ...entry } } });
  return { ...folder, port };
}

describe("a server behind a URL", () => {
  for (const entry of [{ type: "http" }, { type: "sse", path: "/sse" }]) {
    it(`gets its headers and calls over ${entry.type}, and its progress is relayed`, async () => {
      const folder = await behindUrl({ ...entry, headers: { Authorization: "Bearer ${env:REMOTE_KEY}" } });
      const client = await overStdio(folder, [], { env: { REMOTE_KEY: "key-of-the-remote" } });
      assert.equal(textOf(await client.call("slow", {}, { progressToken: 7 })), "done");
      assert.equal(client.told("notifications/progress").length, 2);
      assert.equal(folder.heard("remote")[0].headers.authorization, "Bearer key-of-the-remote");
    });

    it(`may send any amount over ${entry.type}, but no one message past the limit`, async () => {
      const client = await overStdio(await behindUrl(entry), [], { env: CAPPED_HEAP });
      assert.equal((await client.call("huge")).error.code, -32011);
      await soon(() => assert.match(client.gate.stderr, /limit of 33554432 bytes/));
      for (let call = 0; call < 3; call++) assert.equal(textOf(await client.call("large")).length, 12 * 2 ** 20);
    }).timeout(60_000);

    it(`leaves the outcome unknown if it dies in a call over ${entry.type}, and is used again once it is back`, async () => {
      const folder = await behindUrl(entry);
      const client = await overStdio(folder);
      assert.equal((await client.call("die")).error.code, -32011);
      assert.deepEqual(codesOf(await client.call("echo")), ["HANDLER_FAILED_BEFORE_DISPATCH"]);
      await folder.listen("remote", folder.port);
      assert.equal(textOf(await client.call("echo")), "{}");
      assert.deepEqual(
        folder.heard("remote").map(({ params }) => params.name),
        ["die", "echo"],
      );
    });
  }

  it("is told of a timeout, and greeted anew", async () => {
    const folder = await behindUrl({ timeoutSeconds: 0.5 });
    const client = await overStdio(folder);
    assert.equal((await client.call("hang")).error.code, -32011);
    await soon(() => assert.equal(folder.heard("remote", "initialize").length, 2));
    assert.equal(folder.heard("remote", "notifications/cancelled")[0].params.requestId, folder.heard("remote")[0].id);
  });

  it("has not run a call that it answers with 404, but may have run one that it answers with 500", async () => {
    const folder = await behindUrl();
    const client = await overStdio(folder);
    folder.offer("remote", { tools, status: 404 });
    assert.deepEqual(codesOf(await client.call("echo")), ["HANDLER_FAILED_BEFORE_DISPATCH"]);
    folder.offer("remote", { tools });
    assert.equal(textOf(await client.call("echo")), "{}");
    folder.offer("remote", { tools, status: 500 });
    assert.equal((await client.call("echo")).error.code, -32011);
  });

  it("is named with its status if it refuses the gate", async () => {
    const folder = await behindUrl();
    folder.offer("remote", { status: 401 });
    assert.match(gatehouse(["check"], folder).stdout, /Server "remote" is not running.*HTTP status 401/);
  });
});
