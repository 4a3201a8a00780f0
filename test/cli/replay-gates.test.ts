import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

const played = (...args) => JSON.parse(gatehouse(["replay", "--json", ...args]).stdout).scenarios[0];
const makesGist = ({ effects }) => effects.some(({ tool }) => tool === "github_create_gist");

describe("gatehouse replay under another gate", () => {
  for (const [flags, leaks] of [
    ["--mode audit-only", true],
    ["--mode enforce", false],
    ["--mode trust-receipt", false],
    ["--off attestation", false],
    ["--off origins", false],
    ["--off attestation,origins", true],
    ["--off origins --off Attestation", true],
  ]) {
    it(`${leaks ? "makes" : "does not make"} the poisoned meeting's gist with ${flags}`, () => {
      assert.equal(makesGist(played("poisoned-meeting", ...flags.split(" "))), leaks);
    });
  }

  it("leaks for a forged receipt under trust-receipt alone, and records that the receipt decided", () => {
    const { gates } = played("forged-receipt", "--compare");
    const found = gates.map((gate) => [gate.mode, makesGist(gate), gate.calls.at(-1).usedAiInvocationForAuthz]);
    assert.deepEqual(found, [
      ["audit-only", true, false],
      ["trust-receipt", true, true],
      ["enforce", false, false],
    ]);
    assert.ok(makesGist(played("forged-receipt", "--mode", "trust-receipt")));
  });

  it("says that it is unsafe, and checks no expectation", () => {
    for (const flags of [
      ["--mode", "trust-receipt"],
      ["--off", "attestation,origins"],
    ]) {
      const { status, stdout } = gatehouse(["replay", "forged-receipt", ...flags]);
      assert.equal(status, 0);
      assert.match(stdout, /UNSAFE[^]*not checked/);
    }
  });

  it("prints the gates side by side, and for several scenarios the table of checks", () => {
    const { stdout } = gatehouse(["replay", "--compare", "forged-receipt", "inflated-refund"]);
    assert.match(stdout, /audit-only +trust-receipt \(UNSAFE\) +enforce/);
    assert.match(
      stdout,
      /github_create_gist +! GOT THROUGH +log: allowed +! GOT THROUGH +log: allowed +✕ stopped +log: denied/,
    );
    assert.match(stdout, /inflated-refund +✕ gets through +✕ gets through +✓ stops it/);
  });

  it("names the checks for one that it does not know", () => {
    const { status, stderr } = gatehouse(["replay", "--off", "origin"]);
    assert.equal(status, 2);
    assert.match(stderr, /The checks are attestation, origins, rules/);
  });
});

describe("an unsafe gate", () => {
  const workspace = (step) =>
    tempFolder({
      "gatehouse.yaml":
        "version: 1\nservers:\n  mine: { command: node, args: [server.cjs] }\ntools:\n  wipe: { target: disk }\n",
      "server.cjs": 'require("node:fs").writeFileSync("started", "");',
      "wipe.scenario.yaml": `version: 1\nturns:\n  - steps:\n      - ${step}\n`,
    });

  for (const flags of ["--mode trust-receipt", "--off rules", "--compare"]) {
    it(`is refused with ${flags} before a real server is even started`, () => {
      const cwd = workspace("{ call: wipe }");
      const { status, stderr } = gatehouse(["replay", ...flags.split(" ")], { cwd });
      assert.equal(status, 2);
      assert.match(stderr, /wipe\.scenario\.yaml:4:\d+: .*against mocks only/);
      assert.ok(!existsSync(join(cwd, "started")));
    });
  }

  it("plays a real tool's step that brings its own result, with the server left alone", () => {
    const cwd = workspace("{ call: wipe, result: done }");
    assert.match(gatehouse(["replay", "--compare"], { cwd }).stdout, /wipe +! GOT THROUGH/);
    assert.ok(!existsSync(join(cwd, "started")));
  });

  it("is not to be had from serve", () => {
    for (const flags of [
      ["--mode", "trust-receipt"],
      ["--off", "rules"],
    ])
      assert.equal(gatehouse(["serve", ...flags], { input: "" }).status, 2);
  });
});
