import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { httpGate } from "../mcp/clients.js";
import { workspace } from "../mcp/workspace.js";
import { NODE } from "../support/code-server.js";
import { tempFolder } from "../support/temp-folder.js";
import { CONFORMANCE_OFFER } from "./conformance-offer.js";
import { CONFORMANCE, run } from "./installed.js";
import { officialWorkspace } from "./official-workspace.js";

/** Each scenario's checks, by its name. */
async function checksThrough(folder, revision) {
  // The suite cannot send a token.
  const { url } = await httpGate(folder, ["--no-token"]);
  const out = tempFolder();
  const selection = ["--requirements", revision, "--output-dir", out];
  const { status, stdout } = await run(CONFORMANCE, ["server", "--url", url, ...selection], { node: NODE });
  const scenarios = readdirSync(out).map((name) => [
    /^server-(.*)-\d{4}-\d\d-\d\dT/.exec(name)[1],
    JSON.parse(readFileSync(join(out, name, "checks.json"), "utf8")).filter((check) => check.status !== "INFO"),
  ]);
  assert.equal(status, 0, stdout.slice(stdout.indexOf("SUMMARY")));
  return Object.fromEntries(scenarios);
}

const unmet = (scenarios) =>
  Object.values(scenarios).flatMap((checks) => checks.filter(({ status }) => status !== "SUCCESS").map(({ id }) => id));

/**
 * Two checks of a scenario that the suite does not score. The gate rewrites a schema that has alternatives at its root,
 * since models' APIs refuse a whole list of tools for them.
 */
const MERGED = ["sep-2106-composition-keywords-preserved", "sep-2106-anchor-keyword-preserved"];

describe("the official conformance suite, through the gate", () => {
  it("passes for 2025-11-25", async () => {
    const scenarios = await checksThrough(workspace({ own: CONFORMANCE_OFFER }), "2025-11-25");
    assert.deepEqual(unmet(scenarios), MERGED);
    assert.equal(Object.keys(scenarios).length, 33);
  });

  it("passes for 2026-07-28", async () => {
    const all = await checksThrough(await officialWorkspace(), "2026-07-28");
    // Tasks are an extension, which the gate does not offer.
    const scenarios = Object.fromEntries(Object.entries(all).filter(([name]) => !name.startsWith("tasks-")));
    assert.deepEqual(unmet(scenarios), MERGED);
    assert.equal(Object.keys(scenarios).length, 40);
    assert.equal(scenarios["server-stateless"].length, 30);
  });
});
