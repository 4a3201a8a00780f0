import assert from "node:assert/strict";
import { digestArguments } from "../../sandbox/intent/canonical.js";
import { configFrom, openSandbox } from "../support/sandbox.js";
import { instant } from "./calls.js";

const CALLS = 50_000;
const STEP_MS = 100;
const LIFETIME_MS = 60_000;

describe("a gate that runs for long", () => {
  it("serves 50,000 attested calls in a row, while grants and nonces leave memory", async function () {
    this.timeout(180_000);
    const config = configFrom(`version: 1
tools: { ping: { target: ping, channel: sms } }
rules: [{ id: all, verdict: ALLOW }]`);
    let ran = 0;
    const invoke = () => ({ result: { count: ++ran } });
    // Every hundredth grant is left unclaimed, so that grants have to expire too.
    let swapped;
    const { gate, key, clock } = openSandbox({
      config,
      tool: () => ({ server: "test", invoke }),
      sabotage: { swapArguments: () => swapped },
    });
    const { issuer, audience } = config.host;
    const about = { channel: "sms", toolName: "ping", argumentsDigest: digestArguments({}), issuer, audience };
    let nonces = 0;
    function ping() {
      const fields = {
        ...about,
        issuedAt: instant(clock, 0),
        expiresAt: instant(clock, LIFETIME_MS),
        nonce: String(++nonces),
      };
      return gate.call({
        params: { name: "ping", _meta: { channelPolicyAttestation: { ...fields, mac: key.sign(fields) } } },
      });
    }

    const most = { grants: 0, nonces: 0 };
    for (let call = 1; call <= CALLS; call++) {
      clock.now += STEP_MS;
      assert.equal((await ping()).executed, true);
      if (call % 100 === 0) {
        swapped = { other: true };
        await ping();
        swapped = undefined;
      }
      most.grants = Math.max(most.grants, gate.held.grants);
      most.nonces = Math.max(most.nonces, gate.held.nonces);
    }
    const alive = LIFETIME_MS / STEP_MS;
    assert.equal(ran, CALLS);
    assert.ok(most.nonces >= alive && most.nonces < 2 * alive, `${most.nonces} nonces`);
    assert.ok(most.grants > 0 && most.grants < (2 * alive) / 100, `${most.grants} grants`);
  });
});
