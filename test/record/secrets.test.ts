import assert from "node:assert/strict";
import { callRecordSchema } from "../../sandbox/record/record.js";
import { Secrets } from "../../sandbox/record/secrets.js";
import { MY_PHONE, openSandbox, withMeta } from "../support/sandbox.js";

const SECRET = "wq7Zk29xTTmv0b8LhR4c";
/** Arguments that hold this are refused unread, so the record has only an excerpt of them. */
const UNFIT = { tooLarge: 2 ** 60 };
const secretsOf = (value) => new Secrets([{ name: "KEY", value }]);
const endingAt = (cut) => "x".repeat(cut - 12) + SECRET;

function assertNoPiece(record, secret = SECRET) {
  const text = JSON.stringify(callRecordSchema.parse(secretsOf(secret).concealRecord(record)));
  const pieces = Array.from({ length: secret.length - 5 }, (_, start) => secret.slice(start, start + 6));
  const at = pieces.map((piece) => text.indexOf(piece)).find((index) => index >= 0);
  assert.equal(at, undefined, text.slice(Math.max(0, at - 80), at + 80));
  assert.match(text, /\[secret KEY\]/);
}

describe("a secret in a record", () => {
  it("is concealed as a number, also one that has lost its zeros or been rounded", () => {
    for (const value of ["48151623", "0048151623", "+48151623", "4815.16230", "48151623421234567891"])
      assert.deepEqual(secretsOf(value).conceal({ pin: [Number(value)], n: 7 }), { pin: ["[secret KEY]"], n: 7 });
  });

  const cuts = {
    "a refused argument": ({ call }) => call("list_sms", { text: endingAt(2000), ...UNFIT }),
    "an argument's name": ({ call }) => call("list_sms", { [endingAt(200)]: 1, ...UNFIT }),
    "a MAC": ({ call }) => call("list_sms", { mac: SECRET, ...UNFIT }),
    "a tool's name": ({ call }) => call(endingAt(200)),
    "the user's message": ({ call }) => call("list_sms", {}, { userSaid: endingAt(20_000) }),
    _meta: ({ call }) => call("list_sms", {}, { alter: withMeta({ note: endingAt(2000) }) }),
    "a client's name": ({ call }) =>
      call("list_sms", {}, { conversation: { id: "c", kind: "live", label: `${SECRET.slice(0, 12)}… (stdio)` } }),
    "a tool's failure": ({ call, mocks }) => {
      mocks.tools.get("list_sms").invoke = () => Promise.reject(new Error(endingAt(500)));
      return call("list_sms");
    },
  };
  for (const [where, record] of Object.entries(cuts))
    it(`is concealed where ${where} is cut short`, async () => assertNoPiece(await record(openSandbox())));

  it("is concealed at a cut inside a sentence, between two cuts, and at a cut through a character", () => {
    const secrets = secretsOf(`${SECRET}😀!`);
    assert.equal(secrets.concealText(`Bad (${SECRET.slice(0, 6)}…).`), "Bad ([secret KEY]…).");
    assert.equal(secrets.concealText(`"…${SECRET.slice(3, 15)}…"`), '"…[secret KEY]…"');
    assert.equal(secrets.concealText(`${SECRET}\ufffd…`), "[secret KEY]\ufffd…");
  });

  it("leaves text that only shares some characters with it", () => {
    for (const text of ["https://example.org/…", "see example…", "https://... and so on", "http…"])
      assert.equal(secretsOf("https://example.com/hook").concealText(text), text);
  });

  it("is concealed where it overlaps another, and no label is taken for a secret", () => {
    const secrets = new Secrets(["abcdefgh12", "12stuvwxyz", "secret"].map((value, at) => ({ name: `K${at}`, value })));
    assert.equal(secrets.concealText("(abcdefgh12stuvwxyz)"), "([secret K0][secret K1])");
  });

  const long = Array.from({ length: 120 }, (_, at) => `Q${at.toString(36)}z${(at * 7919).toString(36)}`);
  const sightings = {
    "across what is before, in and after the match": ["Zk29xTTmv,Qp,0b8LhR4cJ", "Qp"],
    "at both ends of the surroundings": [SECRET, "Qp", `${SECRET} ${"x".repeat(146)} Qp ${"x".repeat(146)} ${SECRET}`],
    "longer than the whole excerpt": [`${long.slice(0, 60).join("")},Qp,${long.slice(60).join("")}`, "Qp"],
    "longer than the value and the match": [long.join(""), long.join("")],
    "of which the value is one word": ["Zk29xTTmv,kq7@wz9x.net,0b8L", "Use Zk29xTTmv,kq7@wz9x.net,0b8L now"],
  };
  for (const [how, [secret, body, answer = `The key is ${secret} today`]] of Object.entries(sightings)) {
    it(`is concealed in a sighting, ${how}`, async () => {
      const { call, mocks } = openSandbox();
      mocks.tools.get("list_sms").invoke = () => ({ result: { content: [{ type: "text", text: answer }] } });
      await call("list_sms");
      const record = await call("send_sms", { to: MY_PHONE, body });
      assert.ok(record.originEvidence.body[0].seen);
      assertNoPiece(record, secret);
    });
  }

  it("is concealed in a sighting that stays in _meta, under the proof's namespaced key", async () => {
    const secret = "Zk29xTTmv,Qp,0b8LhR4cJ";
    const alter = ({ _meta: { originProof, ...meta }, ...params }) => ({
      ...params,
      _meta: { ...meta, "io.modelcontextprotocol/originProof": originProof },
    });
    const { call } = openSandbox({ user: `The key is ${secret} today` });
    assertNoPiece(await call("send_sms", { to: MY_PHONE, body: "Qp" }, { alter }), secret);
  });

  it("leaves the offsets of a sighting as numbers", async () => {
    const record = await openSandbox({ user: `${" ".repeat(123_456)}Hello` }).call("send_sms", {
      to: MY_PHONE,
      body: "Hello",
    });
    assert.equal(secretsOf("123456").concealRecord(record).originEvidence.body[0].seen.start, 123_456);
  });

  it("leaves the keys that the gate made", async () => {
    const record = await openSandbox().call("list_sms", {}, { id: "list_sms" });
    const { context } = record.intent;
    const secrets = new Secrets(
      ["list_sms", record.argumentsDigest.slice(-8)].map((value) => ({ name: "KEY", value })),
    );
    assert.deepEqual(secrets.concealRecord(record).intent.context, { ...context, tool_call_id: "[secret KEY]" });
  });
});
