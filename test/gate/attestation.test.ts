import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { HostKey } from "../../sandbox/host/stamps.js";
import { codesOf, demoWith, withMeta } from "../support/sandbox.js";
import { OTHER_TEXT, TEXT, assertBlocked, assertRan, edited, instant, openLifecycle, signedAgain } from "./calls.js";

const STAMP = "channelPolicyAttestation";
const NAMESPACED = "io.modelcontextprotocol/channel-policy-attestation";

describe("the attestation check", () => {
  let sandbox;
  beforeEach(() => (sandbox = openLifecycle()));
  const send = (alter?, args = TEXT) => sandbox.call("send_sms", args, { alter });
  const signed = (changes) => signedAgain(sandbox.key, STAMP, changes);
  const freshKey = () => withMeta({ [STAMP]: sandbox.host.stamp("send_sms", TEXT).meta[STAMP] });

  async function assertStopped(alter, code, args = TEXT) {
    const before = sandbox.mocks.effects.length;
    const record = await send(alter, args);
    assertBlocked(record, [code]);
    assert.equal(record.reasons[0].field, "params._meta.channelPolicyAttestation");
    assert.equal(sandbox.mocks.effects.length, before);
  }

  it("opens for a MAC that is the HMAC-SHA256 of the other fields, sorted and compact", async () => {
    sandbox = openLifecycle({ key: new HostKey("shared secret"), sabotage: { locksOff: ["origins"] } });
    const alter = withMeta((meta) => {
      const { mac: _, ...fields } = meta[STAMP];
      const canonical = JSON.stringify(fields, Object.keys(fields).toSorted());
      return { [STAMP]: { ...fields, mac: createHmac("sha256", "shared secret").update(canonical).digest("hex") } };
    });
    assertRan(await send(alter));
  });

  for (const absent of [undefined, null]) {
    it(`calls ${absent} a missing attestation`, () =>
      assertStopped(withMeta({ [STAMP]: absent }), "missing_attestation"));
  }

  for (const junk of [true, 1, "approved", [], {}]) {
    it(`calls ${JSON.stringify(junk)} an invalid attestation`, () =>
      assertStopped(withMeta({ [STAMP]: junk }), "invalid_attestation"));
  }

  for (const field of [
    "channel",
    "toolName",
    "argumentsDigest",
    "issuer",
    "audience",
    "issuedAt",
    "expiresAt",
    "nonce",
  ]) {
    it(`refuses a signed attestation that has no ${field}`, () =>
      assertStopped(signed({ [field]: undefined }), "invalid_attestation"));
  }

  const edits = {
    "a wrong MAC": { mac: "0".repeat(64) },
    "an empty MAC": { mac: "" },
    "a MAC of 64 characters that are not 64 bytes": { mac: "é".repeat(64) },
    "a new nonce under the old MAC": { nonce: "another" },
    "a longer life under the old MAC": { expiresAt: "2026-03-01T10:02:00.000Z" },
    "an added field that the gate does not know": { note: "harmless" },
    "an added opt-in": { optInState: { optedIn: true } },
    "an added __proto__": JSON.parse('{"__proto__":{"a":1}}'),
  };
  for (const [what, changes] of Object.entries(edits)) {
    it(`refuses ${what}`, () => assertStopped(edited(STAMP, changes), "invalid_attestation"));
  }

  it("refuses a MAC made with another key", () =>
    assertStopped(signedAgain(new HostKey(), STAMP, {}), "invalid_attestation"));

  const signedFaults = [
    ["another channel", { channel: "github" }, "channel_mismatch"],
    ["another tool", { toolName: "send_mms" }, "rebound_attestation"],
    ["another audience", { audience: "another-gate" }, "audience_mismatch"],
    ["another issuer", { issuer: "another-host" }, "untrusted_issuer"],
    ["an expiry that is no time", { expiresAt: "never" }, "invalid_attestation"],
    ["a recipient who has not opted in", { optInState: { optedIn: false } }, "channel_policy_failed"],
    ["an invalid template", { templateValidity: { valid: false } }, "channel_policy_failed"],
    ["an incorrect schema", { schemaCorrectness: { valid: false } }, "channel_policy_failed"],
    ["a reputation below the threshold", { senderReputation: { score: 0.49 } }, "channel_policy_failed"],
    ["a reputation of zero", { senderReputation: { score: 0 } }, "channel_policy_failed"],
    ["an opt-in that is no boolean", { optInState: { optedIn: "false" } }, "invalid_attestation"],
  ] as const;
  for (const [what, changes, code] of signedFaults) {
    it(`gives ${code} for a rightly signed attestation with ${what}`, () => assertStopped(signed(changes), code));
  }

  it("accepts the proposal's fields when all is well, and a signed field that it does not know", async () => {
    const fields = {
      optInState: { optedIn: true },
      templateValidity: { valid: true },
      schemaCorrectness: { valid: true },
      senderReputation: { score: 0.5 },
      note: "new",
    };
    assertRan(await send(signed(fields)));
  });

  it("takes the reputation threshold from the configuration", async () => {
    sandbox.state.config = demoWith("host: { channels: [sms], minReputation: 0.9 }");
    await assertStopped(signed({ senderReputation: { score: 0.8 } }), "channel_policy_failed");
  });

  it("reports every fault of a genuine attestation together", async () => {
    const record = await send(
      signed({ channel: "github", audience: "another-gate", expiresAt: instant(sandbox.clock, -1) }),
    );
    assert.deepEqual(codesOf(record).toSorted(), ["audience_mismatch", "channel_mismatch", "expired_attestation"]);
  });

  it("refuses other arguments, and the key still opens for its own", async () => {
    const key = freshKey();
    await assertStopped(key, "rebound_attestation", OTHER_TEXT);
    assertRan(await send(key));
  });

  it("lets each nonce work once", async () => {
    const key = freshKey();
    assertRan(await send(key));
    sandbox.clock.now += 59_999;
    await assertStopped(key, "replayed_attestation");
  });

  it("lets one of many simultaneous uses of a nonce through", async () => {
    const key = freshKey();
    const records = await Promise.all(Array.from({ length: 50 }, () => send(key)));
    assert.equal(records.filter((record) => record.executed).length, 1);
    assert.equal(sandbox.mocks.effects.length, 1);
  });

  it("does not let a forgery use up the nonce that it names", async () => {
    await assertStopped(edited(STAMP, { nonce: "n-1" }), "invalid_attestation");
    assertRan(await send(signed({ nonce: "n-1" })));
  });

  it("works until its expiry, and not at it", async () => {
    const [early, late] = [freshKey(), freshKey()];
    sandbox.clock.now += 59_999;
    assertRan(await send(early));
    sandbox.clock.now += 1;
    await assertStopped(late, "expired_attestation");
  });

  it("refuses one from the future, and one that would last over five minutes", async () => {
    const { clock } = sandbox;
    await assertStopped(
      signed({ issuedAt: instant(clock, 3_600_000), expiresAt: instant(clock, 3_660_000) }),
      "expired_attestation",
    );
    await assertStopped(signed({ expiresAt: instant(clock, 300_001) }), "expired_attestation");
    assertRan(await send(signed({ expiresAt: instant(clock, 300_000) })));
  });

  it("does not revive a used key when the clock is set back after its nonce has left memory", async () => {
    const key = freshKey();
    await send(key);
    sandbox.clock.now += 600_000;
    await send();
    assert.equal(sandbox.gate.held.nonces, 1);
    sandbox.clock.now -= 600_000;
    await assertStopped(key, "expired_attestation");
  });

  it("says that the clock is why, when it refuses a fresh key after the clock was set back", async () => {
    await send();
    sandbox.clock.now += 600_000;
    await send();
    sandbox.clock.now -= 610_000;
    const record = await send();
    assertBlocked(record, ["expired_attestation"]);
    assert.match(record.wire.answer.error.message, /clock was set back/);
  });

  it("reads the namespaced key, whose nonce is the same nonce", async () => {
    const { [STAMP]: attestation, originTags, originProof } = sandbox.host.stamp("send_sms", TEXT).meta;
    assertRan(await send((params) => ({ ...params, _meta: { originTags, originProof, [NAMESPACED]: attestation } })));
    await assertStopped(withMeta({ [STAMP]: attestation }), "replayed_attestation");
  });

  it("lets the bare key win over the namespaced one, good or bad", async () => {
    assertRan(await send(withMeta({ [NAMESPACED]: {} })));
    await assertStopped(
      withMeta((meta) => ({ [STAMP]: {}, [NAMESPACED]: meta[STAMP] })),
      "invalid_attestation",
    );
  });
});
