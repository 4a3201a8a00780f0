import assert from "node:assert/strict";
import { join } from "node:path";
import { httpGate } from "../mcp/clients.js";
import { workspace } from "../mcp/workspace.js";
import { ROOT } from "../support/checkout.js";
import { tempFolder } from "../support/temp-folder.js";
import { CONFORMANCE_OFFER } from "./conformance-offer.js";
import { CONFORMANCE, run } from "./installed.js";

async function conformance(baseline, ...selection) {
  // The suite cannot send a token.
  const { url } = await httpGate(workspace({ own: CONFORMANCE_OFFER }), ["--no-token"]);
  return run(CONFORMANCE, ["server", "--url", url, "--expected-failures", baseline, ...selection]);
}

describe("the official conformance scenarios", function () {
  this.timeout(60_000);

  it("pass through the gate, but for those in the baseline", async () => {
    const baseline = join(ROOT, "test/interop/fixtures/expected-failures.yaml");
    const { status, stdout } = await conformance(baseline, "--suite", "all");
    const summary = stdout.slice(stdout.indexOf("SUMMARY"));
    assert.equal(status, 0, summary);
    assert.match(summary, /✓ dns-rebinding-protection/);
  });

  it("fail on a baseline that lists one which passes", async () => {
    const stale = join(tempFolder({ "stale.yaml": "server: [ping]" }), "stale.yaml");
    const { status, stdout } = await conformance(stale, "--scenario", "ping");
    assert.equal(status, 1);
    assert.match(stdout, /Baseline is stale/);
  });
});
