import assert from "node:assert/strict";
import { hasValidMac } from "../../sandbox/gate/checks/signed.js";
import { HostKey } from "../../sandbox/host/stamps.js";

describe("a stamp with the right MAC", () => {
  const key = new HostKey();
  const counts = (extra) => hasValidMac(key, { extra, mac: key.sign({ extra }) });

  it("counts only within the limits on its size, entries and depth", () => {
    assert.deepEqual([counts("x".repeat(1_000_000)), counts("x".repeat(1024 * 1024))], [true, false]);
    assert.deepEqual([counts(Array(19_000).fill(0)), counts(Array(20_000).fill(0))], [true, false]);
    assert.deepEqual([counts([[[[[[[]]]]]]]), counts([[[[[[[[]]]]]]]])], [true, false]);
  });
});
