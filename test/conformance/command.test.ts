import assert from "node:assert/strict";
import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";
import { SAMPLE_FILES } from "./samples.js";

describe("gatehouse conformance", () => {
  const changed = { ...SAMPLE_FILES, "pairs/output/order.json": '{"a":"é","b":1.6}' };

  it("passes our own vectors from any folder", () => {
    const { status, stdout } = gatehouse(["conformance"]);
    assert.equal(status, 0, stdout);
    for (const kind of ["binding", "attestation", "origin proof", "denial"])
      assert.match(stdout, new RegExp(`^(\\d+) of \\1 ${kind} cases$`, "m"));
  });

  it("finds each public shape under a folder, and counts it", () => {
    const { status, stdout } = gatehouse(["conformance", "."], { cwd: tempFolder(SAMPLE_FILES) });
    assert.deepEqual(stdout.trim().split("\n"), [
      "5 of 5 intent cases",
      "1 of 1 RFC 8785 pairs",
      "1 of 1 audit records",
      "1 of 1 MCP calls from inside",
      "1 of 1 MCP calls over the wire",
    ]);
    assert.equal(status, 0);
  });

  it("exits with 1 and names the file, the case and the first differing byte", () => {
    const { status, stdout } = gatehouse(["conformance", tempFolder(changed)]);
    assert.match(stdout, /^FAILED .*order\.json: order\n {2}output\/order\.json differs at byte 16: /);
    assert.match(stdout, /^0 of 1 RFC 8785 pairs$/m);
    assert.equal(status, 1);
  });

  it("gives the same report as one JSON document", () => {
    const { status, stdout } = gatehouse(["conformance", tempFolder(changed), "--json"]);
    const { passed, failures } = JSON.parse(stdout);
    assert.deepEqual([status, passed, failures.length, failures[0].problems[0].byte], [1, false, 1, 16]);
  });

  it("spells out control characters that a vector holds", () => {
    const { stdout } = gatehouse(["conformance", tempFolder({ ...changed, "pairs/output/order.json": "\u001b[2J" })]);
    assert.ok(stdout.includes("\\u{1b}[2J") && !stdout.includes("\u001b"), stdout);
  });

  it("exits with 2 when there is no such folder, or no vector in it", () => {
    const missing = gatehouse(["conformance", "nowhere"]);
    const empty = gatehouse(["conformance", tempFolder({ "package.json": "{}" })]);
    assert.deepEqual([missing.status, empty.status], [2, 2]);
    assert.match(missing.stderr, /There is no folder nowhere/);
    assert.match(empty.stderr, /has the shape of a vector/);
  });
});
