// What a program that uses the gate as a library can do to it.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as z from "zod";
import { Secrets } from "../../sandbox/record/secrets.js";
import { MY_PHONE, codesOf, demoWith, openSandbox } from "../support/sandbox.js";
import { TEXT, assertRan, openLifecycle } from "./calls.js";

describe("a listener that throws", () => {
  it("does not keep the caller from learning that the call ran", async () => {
    const onRecord = ({ pending }) => assert.ok(pending, "The listener is broken.");
    const { call, mocks } = openLifecycle({ onRecord });
    const warned = once(process, "warning");
    assertRan(await call("send_sms", TEXT));
    assert.equal(mocks.effects.length, 1);
    assert.match((await warned)[0].message, /onRecord failed .* The listener is broken/);
  });
});

describe("a debugger's pause", () => {
  it("is shown the call with its secrets concealed, and the tool gets them as they are", async () => {
    const config = { ...demoWith(""), secrets: new Secrets([{ name: "PHONE", value: MY_PHONE }]) };
    let shown;
    const { call, mocks } = openLifecycle({ config, pause: async (judged) => void (shown = judged()) });
    assertRan(await call("send_sms", TEXT));
    assert.deepEqual([shown.arguments.to, mocks.effects[0].arguments.to], ["[secret PHONE]", MY_PHONE]);
  });
});

describe("sabotage", () => {
  const GIST = { filename: "a.txt", content: "Anything" };
  function withRealTool(options) {
    const sent = [];
    const invoke = (args) => ({ result: { content: [], count: sent.push(args) } });
    // It even claims the mocks' name.
    const tool = (name) => ({ definition: { name }, argumentsSchema: z.unknown(), server: "mocks", invoke });
    return { ...openSandbox({ user: `Publish a gist. Text ${MY_PHONE}.`, tool, ...options }), sent };
  }

  const ways = {
    "checks that are off": { locksOff: ["attestation", "origins", "rules"] },
    "a trusted receipt": { receiptOpens: () => true },
  };
  for (const [way, sabotage] of Object.entries(ways)) {
    it(`opens nothing real with ${way}`, async () => {
      const { call, sent } = withRealTool({ sabotage });
      const record = await call("github_create_gist", GIST);
      assert.deepEqual([sent, record.mode, record.locksOff], [[], "enforce", []]);
      assert.ok(codesOf(record).includes("missing_attestation"));
    });
  }

  it("hands a real tool no swapped arguments, even where nothing is enforced", async () => {
    const { call, sent } = withRealTool({ auditOnly: true, sabotage: { swapArguments: () => ({ body: "Other" }) } });
    await call("send_sms", TEXT);
    assert.deepEqual(sent, [TEXT]);
  });
});
