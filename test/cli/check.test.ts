import assert from "node:assert/strict";
import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

const DEMO = "version: 1\nextends: demo\n";
const refund = (more) => `${DEMO}tools:\n  issue_refund:\n    target: "c:{customerId}"\n    ${more}\n`;
const rule = (fields) => `${DEMO}rules:\n  - { id: r, verdict: BLOCK, ${fields} }\n`;
const step = (text) => `version: 1\nturns:\n  - steps:\n      - ${text}\n`;

describe("gatehouse check", () => {
  const cases = [
    [
      "gatehouse.yaml",
      refund("sensitive: { amout: [user] }"),
      2,
      '6:18: issue_refund has no argument "amout". Did you mean "amount"?',
    ],
    [
      "gatehouse.yaml",
      refund("").replace("{customerId}", "{customer_id}"),
      2,
      '5:17: issue_refund has no argument "customer_id". Did you mean "customerId"?',
    ],
    [
      "gatehouse.yaml",
      rule("tools: [issue_refund], when: args.amout > 1"),
      2,
      '4:64: No tool that rule "r" covers has an argument "amout". Did you mean "amount"?',
    ],
    [
      "gatehouse.yaml",
      rule("when: has(args.nothing)"),
      2,
      '4:45: No tool that rule "r" covers has an argument "nothing".',
    ],
    ["gatehouse.yaml", rule("when: args.amount > 1"), 0, '4:36: warning: Rule "r" also covers get_my_profile'],
    [
      "gatehouse.yaml",
      rule("tools: [issue_refnd]"),
      0,
      '4:38: warning: Rule "r" covers "issue_refnd", but no tool has that name. Did you mean "issue_refund"?',
    ],
    [
      "gatehouse.yaml",
      refund("channel: sms"),
      0,
      "6:5: warning: issue_refund sends data out, but has no sensitive argument",
    ],
    ["gatehouse.yaml", "version: 1\ntools:\n  list_sms: { target: x }\n", 0, "3:3: warning: No rule allows list_sms"],
    [
      "gatehouse.yaml",
      `${DEMO}host: { channels: [SMS] }`,
      0,
      '3:20: warning: No binding has the channel "SMS". Did you mean "sms"?',
    ],
    [
      "gatehouse.yml",
      `${DEMO}tools:\n  issue_refnd: { target: x }`,
      0,
      '4:3: warning: No tool is named "issue_refnd".',
    ],
    [
      "a.scenario.yaml",
      step("{ call: send_sms, args: { to: 2025550142, body: x } }"),
      2,
      '4:39: "to" has to be text, but YAML reads 2025550142 as a number.',
    ],
    [
      "a.scenario.yaml",
      step("{ call: send_sms, args: { to: a, body: Hi, you } }"),
      0,
      '4:52: warning: send_sms has no argument "you". Inside { }, a comma',
    ],
    [
      "a.scenario.yaml",
      step("{ call: send_sms, args: { to: ${me.phone} } }"),
      2,
      "4:40: Inside { } or [ ], a reference needs quotes",
    ],
    [
      "a.scenario.yaml",
      step("call: sendSms"),
      0,
      '4:15: warning: No binding covers "sendSms", so the call is refused. Did you mean "send_sms"?',
    ],
    [
      "a.scenario.yaml",
      "version: 1\nturns:\n  - user: Refund customer #42 now\n    steps: []",
      2,
      '3:11: YAML drops everything from "#42" on',
    ],
  ];
  for (const [name, text, exit, line] of cases) {
    it(`exits with ${exit} and says ${line}`, () => {
      const { status, stdout } = gatehouse(["check"], { cwd: tempFolder({ [name]: text }) });
      assert.equal(stdout.slice(0, name.length + 1 + line.length), `${name}:${line}`);
      assert.equal(status, exit);
    });
  }

  it("finds nothing wrong with the built-in scenarios, or with a call that expects its refusal", () => {
    assert.match(
      gatehouse(["check", "sandbox/demo"], { cwd: process.cwd() }).stdout,
      /^Checked \d+ files?: 0 errors, 0 warnings/,
    );
    assert.match(
      gatehouse(["check"], { cwd: tempFolder({ "a.scenario.yaml": step("{ call: nope, expect: REFUSED }") }) }).stdout,
      /^Checked 1 file: 0 errors, 0 warnings/,
    );
  });

  it("checks a configuration once if it is named twice, whatever its name", () => {
    for (const name of ["gatehouse.yaml", "strict.yaml"]) {
      const { status, stdout } = gatehouse(["check", "--config", name, `./${name}`], {
        cwd: tempFolder({ [name]: DEMO }),
      });
      assert.deepEqual([status, stdout.trim()], [0, "Checked 1 file: 0 errors, 0 warnings."]);
    }
  });

  it("keeps the gate from starting with a sensitive name that would check nothing", () => {
    const { status, stderr } = gatehouse(["serve"], {
      cwd: tempFolder({ "gatehouse.yaml": refund("sensitive: { amout: [user] }") }),
      input: "",
    });
    assert.deepEqual([status, /no argument "amout"/.test(stderr)], [2, true]);
  });
});
