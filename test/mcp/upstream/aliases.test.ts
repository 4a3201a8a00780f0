import assert from "node:assert/strict";
import { HostKey } from "../../../sandbox/host/stamps.js";
import { digestArguments } from "../../../sandbox/intent/canonical.js";
import { configFile, gatedShop, isolated, outcome } from "../../embedded/shop.js";
import { codesOf, overStdio, textOf } from "../clients.js";
import { GUARDED, tool, workspace } from "../workspace.js";

describe("a tool whose name a model's API would refuse", () => {
  it("is published under an alias, runs under either name, and is recorded under its own", async () => {
    const names = ["files.read", "files/read", "files_read", "läs fil", `${"a".repeat(70)}1`, `${"a".repeat(70)}2`];
    const folder = workspace({
      own: { tools: names.map((name) => tool(name)) },
      wiki: { tools: [tool("x".repeat(62))], entry: { prefix: "wiki_" } },
    });
    const client = await overStdio(folder, ["--audit", "audit.jsonl"]);
    const published = await client.toolNames();
    assert.equal(new Set(published.filter((name) => /^[\w-]{1,64}$/.test(name))).size, 7);
    assert.equal(published[2], "files_read");
    for (const name of [...published, ...names]) assert.equal(textOf(await client.call(name)), "{}");
    assert.deepEqual(
      folder.heard("own").map(({ params }) => params.name),
      [...names, ...names],
    );
    const recorded = new Set(folder.records("audit.jsonl").map((record) => record.tool));
    assert.deepEqual([...recorded], [...names, `wiki_${"x".repeat(62)}`]);
  });

  it("takes a client's own stamps that name it by its alias, and none that name another tool", async () => {
    const config = { host: { channels: ["mail"] }, tools: { "mail.send": { ...GUARDED, channel: "mail" } } };
    const folder = workspace({ own: { tools: [tool("mail.send")] } }, config);
    const client = await overStdio(folder, ["--host", "client"], { env: { GATEHOUSE_HOST_KEY: "shared" } });
    const [alias] = await client.toolNames();
    const [key, args, originTags] = [new HostKey("shared"), { text: "hello" }, { text: "user" }];
    const stampsFor = (toolName) => {
      const [issuedAt, expiresAt] = [0, 60_000].map((later) => new Date(Date.now() + later).toISOString());
      const parties = { issuer: "gatehouse-host", audience: "gatehouse" };
      const proof = { ...parties, toolName, argumentsDigest: digestArguments(args), expiresAt };
      const attestation = { ...proof, channel: "mail", issuedAt, nonce: toolName };
      return {
        originTags,
        originProof: { ...proof, mac: key.sign({ ...proof, originTags }) },
        channelPolicyAttestation: { ...attestation, mac: key.sign(attestation) },
      };
    };
    assert.equal(codesOf(await client.call(alias, args, stampsFor(alias))), undefined);
    assert.deepEqual(codesOf(await client.call(alias, args, stampsFor("mail_send"))), [
      "rebound_attestation",
      "missing_origin",
    ]);
  });

  it("keeps its alias in a later run, even when another tool has that for its name", async () => {
    const [alias] = await (await overStdio(workspace({ own: { tools: [tool("files.read")] } }))).toolNames();
    const folder = workspace({ other: { tools: [tool(alias)] }, own: { tools: [tool("files.read")] } });
    const client = await overStdio(folder);
    await client.call(alias);
    assert.deepEqual([folder.heard("other").length, folder.heard("own").length], [0, 1]);
    await client.call((await client.toolNames())[0]);
    assert.equal(folder.heard("other")[0].params.name, alias);
  });
});

describe("such a tool in a server that gates itself", () => {
  isolated();

  it("runs under either name", async () => {
    const config = configFile("version: 1\ntools: { a.b: { target: a } }\nrules: [{ id: all, verdict: ALLOW }]");
    const { client, add, ran } = await gatedShop({ config });
    add("a.b", {});
    const [{ name: alias }] = (await client.listTools()).tools;
    assert.match(alias, /^a_b_h\w{12}$/);
    assert.deepEqual([await outcome(client, alias), await outcome(client, "a.b")], ["ran", "ran"]);
    assert.deepEqual(
      ran.map(([name]) => name),
      ["a.b", "a.b"],
    );
  });
});
