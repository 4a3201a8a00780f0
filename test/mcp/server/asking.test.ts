import assert from "node:assert/strict";
import { TRANSPORTS, codesOf, overStdio, soon, textOf } from "../clients.js";
import { GUARDED, tool, workspace } from "../workspace.js";

const guarded = () => workspace({ own: { tools: [tool("send")] } }, { tools: { send: GUARDED } });
const YES = { action: "accept", content: { approve: true } };
const capabilities = { elicitation: {} };

/** Calls with a value that the gate cannot trace, and gives the question that follows. */
async function escalate(client, text) {
  const asked = client.told("elicitation/create").length;
  const response = client.call("send", { text });
  const { id, params } = await soon(() => client.told("elicitation/create")[asked] ?? assert.fail("No question."));
  return { message: params.message, answer: (reply) => (client.send({ id, ...reply }), response) };
}

describe("the question about a nested argument", () => {
  it("gives its origin and its value", async () => {
    const inputSchema = {
      type: "object",
      properties: { mail: { type: "object", properties: { to: { type: "string" } } } },
    };
    const tools = { send: { target: "mail", sensitive: { "mail.to": "email" } } };
    const client = await overStdio(workspace({ own: { tools: [tool("send", {}, { inputSchema })] } }, { tools }), [], {
      capabilities,
    });
    const response = client.call("send", { mail: { to: "a@example.com" } });
    const { id, params } = await soon(() => client.told("elicitation/create")[0] ?? assert.fail("No question."));
    client.send({ id, result: { action: "cancel" } });
    await response;
    assert.match(params.message, /^mail\.to \(origin: none\): "a@example.com"$/m);
  });
});

for (const [transport, connect] of Object.entries(TRANSPORTS)) {
  describe(`an escalated call from a client with elicitation, over ${transport}`, () => {
    it("runs once on a yes, which no other call can use", async () => {
      const folder = guarded();
      const client = await connect(folder, [], { capabilities });
      const [first, other] = [await escalate(client, "a@example.com"), await escalate(client, "b@example.com")];
      assert.match(first.message, /send on "mail:a@example.com".*text \(origin: none\): "a@example.com"/s);
      assert.match(textOf(await first.answer({ result: YES })), /a@example/);

      const again = await escalate(client, "a@example.com");
      for (const held of [other, again]) assert.ok((await held.answer({ result: { action: "cancel" } })).error);
      assert.equal(folder.heard("own").length, 1);
    });

    it("does not run on any other answer", async () => {
      const folder = guarded();
      const client = await connect(folder, [], { capabilities });
      for (const [index, [reply, isRejection]] of [
        [{ result: { action: "decline" } }, true],
        [{ result: { action: "accept", content: { approve: false } } }, true],
        [{ result: { action: "accept", content: { approve: "true" } } }, true],
        [{ result: { action: "accept" } }, true],
        [{ result: { action: "cancel" } }, false],
        [{ result: { action: "perhaps" } }, false],
        [{ error: { code: -32603, message: "No form." } }, false],
      ].entries()) {
        const response = await (await escalate(client, `${index}@example.com`)).answer(reply);
        assert.equal(codesOf(response).includes("approval_rejected"), isRejection, JSON.stringify(reply));
      }
      assert.deepEqual(folder.heard("own"), []);
    });
  });
}

describe("a value that the gate cannot trace", () => {
  it("is denied without a question to a client that has no forms", async () => {
    for (const offered of [{}, { elicitation: { url: {} } }]) {
      const client = await overStdio(guarded(), [], { capabilities: offered });
      const { error } = await client.call("send", { text: "a@example.com" });
      assert.equal(error.data.authorizationDenial.classification, "approval_required");
      assert.deepEqual(client.told("elicitation/create"), []);
    }
  });

  it("needs no question once --user-said has it", async () => {
    const client = await TRANSPORTS.HTTP(guarded(), ["--user-said", "Write to a@example.com, please."]);
    assert.match(textOf(await client.call("send", { text: "a@example.com" })), /a@example/);
    assert.deepEqual(codesOf(await client.call("send", { text: "b@example.com" })), [
      "missing_origin",
      "approval_required",
    ]);
  });
});
