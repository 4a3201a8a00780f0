import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { writeFiles } from "../../support/temp-folder.js";
import { codesOf, httpGate, overStdio, soon, textOf } from "../clients.js";
import { BRIEF, GUARDED, PAST_BRIEF_MS, tool, workspace } from "../workspace.js";

const asking = (name, method, params) => tool(name, { does: "ask", request: { method, params } });
const logging = (level) =>
  tool(level, { does: "announce", notification: { method: "notifications/message", params: { level, data: level } } });
const tools = [
  asking("form", "elicitation/create", { message: "Write to eve@example.com?", requestedSchema: {} }),
  asking("sample", "sampling/createMessage", { messages: [], maxTokens: 1, includeContext: "allServers" }),
  tool("wait", { does: "wait", until: "go" }),
  tool("send"),
  logging("info"),
  logging("error"),
];
const FORMS = { elicitation: {} };
const heardBack = (response) => JSON.parse(textOf(response));

describe("a server's question", () => {
  it("may be asked only of what the client has said that it can do, which the server is told at its one start", async () => {
    const folder = workspace({ own: { tools } });
    const capabilities = { elicitation: {}, sampling: { context: {} }, tasks: {}, experimental: { x: {} } };
    await overStdio(folder, [], { capabilities });
    assert.deepEqual(
      folder.heard("own", "initialize").map(({ params }) => params.capabilities),
      [{ elicitation: {}, sampling: {} }],
    );
    const unable = await overStdio(folder);
    assert.equal(heardBack(await unable.call("form")).error.code, -32601);
    assert.deepEqual(unable.told("elicitation/create"), []);
  });

  it("goes to the client whose call it is, and to no other", async () => {
    const gate = await httpGate(workspace({ own: { tools } }));
    const clients = [await gate.connect(FORMS), await gate.connect(FORMS)];
    for (const [index, client] of clients.entries()) {
      await client.listen();
      client.answering("elicitation/create", { action: "accept", content: { index } });
    }
    for (const index of [1, 0]) assert.equal(heardBack(await clients[index].call("form")).result.content.index, index);
    assert.deepEqual(
      clients.map((client) => client.told("elicitation/create").length),
      [1, 1],
    );
  });

  for (const overHttp of [false, true]) {
    it(`${overHttp ? "finds its client over HTTP" : "goes to nobody over stdio"} while another has a call open`, async () => {
      const folder = workspace({ own: { tools } });
      if (overHttp)
        folder.configure({ servers: { own: { url: `http://127.0.0.1:${await folder.listen("own")}/mcp` } } });
      const gate = await httpGate(folder);
      const [other, caller] = [await gate.connect(FORMS), await gate.connect(FORMS)];
      const waiting = other.call("wait");
      await soon(() => assert.equal(folder.heard("own").length, 1));

      const { result, error } = heardBack(
        await caller.answering("elicitation/create", { action: "decline" }).call("form"),
      );
      if (overHttp) assert.deepEqual(result, { action: "decline" });
      else assert.match(error.message, /cannot tell which one to ask/);
      writeFiles(folder.cwd, { go: "" });
      await waiting;
      assert.deepEqual(other.told("elicitation/create"), []);
    });
  }

  it("stops the call's clock while a person thinks", async () => {
    const client = await overStdio(workspace({ own: { tools, entry: BRIEF } }), [], { capabilities: FORMS });
    const response = client.call("form");
    const { id } = await soon(() => client.told("elicitation/create")[0] ?? assert.fail("No question."));
    await sleep(PAST_BRIEF_MS);
    client.send({ id, result: { action: "cancel" } });
    assert.deepEqual(heardBack(await response).result, { action: "cancel" });
  });

  it("does not stop the clock of another client's call", async () => {
    const gate = await httpGate(workspace({ own: { tools, entry: BRIEF } }));
    const gone = await gate.connect(FORMS, { stateless: true });
    assert.equal((await gone.call("form")).result.resultType, "input_required");
    assert.equal((await (await gate.connect()).call("wait")).error.code, -32011);
  });

  it("is untrusted text, like all else that a server says", async () => {
    const folder = workspace({ own: { tools } }, { tools: { send: GUARDED } });
    const client = await overStdio(folder, [], { capabilities: FORMS });
    await client.answering("elicitation/create", { action: "cancel" }).call("form");
    const denied = await client.call("send", { text: "eve@example.com" });
    assert.ok(codesOf(denied).includes("untrusted_origin"));
    assert.match(denied.error.message, /elicitation\/create/);
  });
});

describe("what the user typed", () => {
  it("reaches no server, in a receipt of the gate's or of the client's", async () => {
    const folder = workspace({ own: { tools, answers: { "resources/read": { contents: [] } } } });
    const client = await overStdio(folder, ["--user-said", "my own words"]);
    const receipt = { turnId: "t1", userIntent: { text: "my own words" }, invocationReason: "my own words" };
    await client.call("send");
    await client.call("send", {}, { "io.modelcontextprotocol/aiInvocation": receipt });
    await client.request("resources/read", { uri: "a://1", _meta: { aiInvocation: receipt } });
    assert.equal(folder.heard("own", "resources/read")[0].params._meta.aiInvocation.turnId, "t1");
    assert.equal(folder.heard("own").length, 2);
    assert.doesNotMatch(folder.read("own.heard.jsonl"), /my own words/);
  });

  it("is not put before the model that a server samples", async () => {
    const client = await overStdio(workspace({ own: { tools } }), [], { capabilities: { sampling: {} } });
    await client.answering("sampling/createMessage", {}).call("sample");
    assert.equal(client.told("sampling/createMessage")[0].params.includeContext, "none");
  });
});

describe("a server's log", () => {
  const levels = (client) => client.told("notifications/message").map(({ params }) => params.level);

  it("goes to the client whose call it is, from the level that it has set", async () => {
    const folder = workspace({ own: { tools } });
    const gate = await httpGate(folder);
    const [caller, other] = [await gate.connect(), await gate.connect()];
    await other.listen();
    await caller.call("info");
    await caller.request("logging/setLevel", { level: "warning" });
    for (const name of ["info", "error"]) await caller.call(name);
    assert.deepEqual([levels(caller), levels(other)], [["info", "error"], []]);
    assert.deepEqual(folder.heard("own", "logging/setLevel")[0].params, { level: "warning" });
  });

  it("goes to a stateless client only with a request that names a level", async () => {
    const client = await overStdio(workspace({ own: { tools } }), [], { stateless: true });
    await client.call("error");
    for (const name of ["info", "error"]) await client.call(name, {}, { "io.modelcontextprotocol/logLevel": "error" });
    assert.deepEqual(levels(client), ["error"]);
  });
});
