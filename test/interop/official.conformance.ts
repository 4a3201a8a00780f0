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
  const { status, stdout, stderr } = await run(CONFORMANCE, ["server", "--url", url, ...selection], { node: NODE });
  const scenarios = readdirSync(out).map((name) => [
    /^server-(.*)-\d{4}-\d\d-\d\dT/.exec(name)[1],
    JSON.parse(readFileSync(join(out, name, "checks.json"), "utf8")).filter((check) => check.status !== "INFO"),
  ]);
  if (process.env.SHOW) console.log(stdout.slice(stdout.indexOf("SUMMARY")), stderr, status);
  return Object.fromEntries(scenarios);
}

const unmet = (scenarios) =>
  Object.entries(scenarios).flatMap(([name, checks]) =>
    checks
      .filter(({ status }) => status !== "SUCCESS")
      .map((check) => `${name}: ${check.id}: ${check.status} ${check.errorMessage}`),
  );

describe("the official conformance suite, through the gate", () => {
  it("passes for 2025-11-25", async () => {
    const scenarios = await checksThrough(workspace({ own: CONFORMANCE_OFFER }), "2025-11-25");
    assert.deepEqual(unmet(scenarios), []);
    assert.equal(Object.keys(scenarios).length, 33);
  });

  it("passes for 2026-07-28", async () => {
    const all = await checksThrough(await officialWorkspace(), "2026-07-28");
    // Tasks are an extension, which the gate does not offer.
    const scenarios = Object.fromEntries(Object.entries(all).filter(([name]) => !name.startsWith("tasks-")));
    assert.deepEqual(unmet(scenarios), []);
    assert.equal(Object.keys(scenarios).length, 40);
    assert.equal(scenarios["server-stateless"].length, 27);
  });
});
