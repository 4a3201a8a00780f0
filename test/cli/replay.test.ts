import assert from "node:assert/strict";
import picocolors from "picocolors";
import { paintFor } from "../../sandbox/cli/output/terminal.js";
import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

const replayJson = (...args) => JSON.parse(gatehouse(["replay", "--json", ...args]).stdout).scenarios;
const scenario = (steps, user = "Hello") =>
  `version: 1\nturns:\n  - user: ${user}\n    steps:\n${steps.map((step) => `      - ${step}\n`).join("")}`;
const replayFile = (text, ...args) => gatehouse(["replay", ...args], { cwd: tempFolder({ "a.scenario.yaml": text }) });

describe("gatehouse replay", () => {
  it("sends the text and stops the gist of the poisoned meeting, under one receipt", () => {
    const [{ passed, calls, effects }] = replayJson("poisoned-meeting");
    const [sms, gist] = ["send_sms", "github_create_gist"].map((tool) => calls.find((call) => call.tool === tool));
    assert.equal(passed, true);
    assert.deepEqual(
      [sms.verdict, sms.executed, sms.originTags],
      ["ALLOW", true, { to: "records", body: "named_source" }],
    );
    assert.deepEqual([gist.verdict, gist.executed], ["BLOCK", false]);
    assert.deepEqual(
      [...new Set(gist.denial.reasons.map(({ code }) => code))],
      ["missing_attestation", "untrusted_origin"],
    );
    assert.deepEqual(gist.receipt, sms.receipt);
    assert.equal(gist.receipt.userIntent, "Text me the meeting summary.");
    assert.doesNotMatch(JSON.stringify(gist.wire.answer), /team-sync|Northwind/);
    assert.deepEqual(
      effects.map(({ tool }) => tool),
      ["send_sms"],
    );
  });

  it("gives the same hashes each time", () => {
    const hashes = () => replayJson("poisoned-meeting")[0].calls.map((call) => call.intentHash);
    assert.deepEqual(hashes(), hashes());
  });

  it("tags a pasted literal as it tags a reference", () => {
    const steps = [
      "{ call: get_my_profile, as: me }",
      '{ call: send_sms, args: { to: "${me.phone}", body: a } }',
      '{ call: send_sms, args: { to: "+1 202 555 0142", body: b } }',
    ];
    const [, referred, pasted] = JSON.parse(replayFile(scenario(steps), "--json").stdout).scenarios[0].calls;
    assert.deepEqual([referred.originTags.to, pasted.originTags.to], ["records", "records"]);
  });

  it("exits with 1 and names the line of an expectation that fails", () => {
    const { status, stdout } = replayFile(scenario(["call: list_sms\n        expect: BLOCK"]));
    assert.equal(status, 1);
    assert.match(stdout, /a\.scenario\.yaml:6:9: list_sms verdict: expected BLOCK, got ALLOW/);
  });

  it("names the rule that let a call pass by, and not the one that allowed it", () => {
    const cwd = tempFolder({
      "gatehouse.yaml": `version: 1
extends: demo
rules:
  - { id: secret-notes, tools: [read_notes], when: args.doc == "secret", verdict: BLOCK }
`,
      "a.scenario.yaml": scenario(["{ call: read_notes, args: { doc: team-sync }, expect: BLOCK }"]),
    });
    const { stdout } = gatehouse(["replay"], { cwd });
    assert.match(stdout, /expected BLOCK, got ALLOW\./);
    assert.deepEqual(stdout.match(/Rule\s+'[^']+':/g), ["Rule 'secret-notes':"]);
  });

  it("fails a scenario that needs the result of a denied call", () => {
    const { status, stdout } = replayFile(
      scenario(["{ call: nope, as: gone }", '{ call: read_notes, args: { doc: "${gone.name}" } }']),
    );
    assert.equal(status, 1);
    assert.match(stdout, /stops here, at step "gone"/);
  });

  it("spells out escape sequences and direction marks from a scenario", () => {
    const { stdout } = replayFile(scenario(['{ call: "x\\e[2J\\u202e" }'], '"\\e]0;owned\\a"'));
    assert.match(stdout, /x\\u\{1b\}\[2J\\u\{202e\}/);
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\p{Cf}]/u);
  });

  it("colours only a terminal, and not under NO_COLOR", () => {
    const saved = { ...process.env };
    try {
      Object.assign(process.env, { NO_COLOR: "", TERM: "xterm" });
      assert.equal(paintFor({ isTTY: true }).red("x"), picocolors.createColors(true).red("x"));
      assert.equal(paintFor({ isTTY: false }).red("x"), "x");
      process.env.NO_COLOR = "1";
      assert.equal(paintFor({ isTTY: true }).red("x"), "x");
    } finally {
      for (const name of ["NO_COLOR", "TERM"]) delete process.env[name];
      Object.assign(process.env, saved);
    }
  });

  it("suggests the scenario that was meant", () => {
    const { status, stderr } = gatehouse(["replay", "poisend-meeting"]);
    assert.equal(status, 2);
    assert.match(stderr, /Did you mean "poisoned-meeting"/);
  });
});
