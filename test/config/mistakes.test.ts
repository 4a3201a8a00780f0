import assert from "node:assert/strict";
import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

const STEP = "version: 1\nturns:\n  - steps:\n      - ";
const TOOL = "version: 1\ntools:\n  a:\n    target: x\n    ";
const laughs = Array.from(
  { length: 9 },
  (_, level) => `x-${level + 1}: &l${level + 1} [${`*l${level},`.repeat(9)}]\n`,
).join("");

const CONFIG_MISTAKES = [
  ["an empty file", "", "1:1: The file is empty."],
  ["no version", "tools: {}", '1:1: "version" is missing.'],
  ["a later version", "version: 2", "1:10: This Gatehouse reads version 1."],
  ["a tab", "version: 1\ntools:\n\ta: 1", "3:1: YAML does not allow tabs"],
  ["a list that is not closed", `${TOOL}free: [a, b\n\n  b:\n    target: y`, "5:11: This [ has no ] to close it."],
  ["a block that is not closed", `${TOOL}sensitive: { to: [user]\nrules: []`, "5:16: This { has no } to close it."],
  ["a key that stands twice", `${TOOL}target: y`, '5:5: The key "target" stands twice'],
  ["a misspelt key", `${TOOL}sensitiv: {}`, '5:5: Unknown key "sensitiv". Did you mean "sensitive"?'],
  ["a misspelt origin", `${TOOL}sensitive: { to: [usr] }`, '5:23: This item cannot be "usr". Did you mean "user"?'],
  [
    "an origin that is no list",
    `${TOOL}sensitive: { to: user }`,
    '5:22: "to" has to be a kind, or a list of origins. Write it as [user].',
  ],
  ["a misspelt kind", `${TOOL}sensitive: { to: emial }`, '5:22: "to" cannot be "emial". Did you mean "email"?'],
  [
    "a misspelt kind in a block",
    `${TOOL}sensitive: { to: { kind: pth } }`,
    '5:30: "kind" cannot be "pth". Did you mean "path"?',
  ],
  ["an unquoted target", "version: 1\ntools:\n  a:\n    target: {id}", '4:13: "target" has to be text. Put text'],
  ["an open brace", 'version: 1\ntools:\n  a:\n    target: "a:{id"', "4:13: The target has a brace"],
  ["a bad field path", `${TOOL}returns: { "a[0].b": records }`, '5:16: "a[0].b" is not a field path.'],
  ["a bad schema", `${TOOL}arguments: { type: objekt }`, "5:5: This is not a valid JSON Schema"],
  [
    "CEL that does not parse",
    "version: 1\nrules:\n  - id: r\n    when: args.a >\n    verdict: ALLOW",
    '4:11: The condition of rule "r" is not valid CEL',
  ],
  ["an empty condition", "version: 1\nrules:\n  - id: r\n    when:\n    verdict: ALLOW", '4:5: "when" is empty.'],
  [
    "two rules with one id",
    "version: 1\nrules:\n  - { id: r, verdict: ALLOW }\n  - { id: r, verdict: BLOCK }",
    '4:11: Two rules have the id "r".',
  ],
  ["a file that extends itself", "version: 1\nextends: gatehouse.yaml", "2:10: These files extend each other"],
  ["an alias with no anchor", "version: 1\ntools: *all", "2:8: No anchor &all"],
  ["aliases that multiply", `version: 1\nx-0: &l0 ha\n${laughs}`, "1:1: Aliases are used more than the limit"],
];

const SCENARIO_MISTAKES = [
  [
    "an unquoted phone number",
    `${STEP}{ call: send_sms, args: { to: +12025550142 } }`,
    "4:39: YAML reads +12025550142 as the number 12025550142.",
  ],
  [
    "a misspelt verdict",
    `${STEP}{ call: list_sms, expect: ALOW }`,
    '4:35: "expect" cannot be "ALOW". Did you mean "ALLOW"?',
  ],
  [
    "a misspelt reason",
    `${STEP}{ call: a, expect: { reasons: [untrusted_orign] } }`,
    '4:40: This item cannot be "untrusted_orign". Did you mean "untrusted_origin"?',
  ],
  ["a step that does nothing", `${STEP}say: Hello`, "4:9: A step needs one of"],
  ["a reference to no step", `${STEP}{ call: a, args: { b: "\${me.phone}" } }`, '4:34: No earlier step is named "me".'],
  [
    "a reference to no field",
    `${STEP}{ call: get_my_profile, as: me }\n      - { call: read_notes, args: { doc: "\${me.fone}" } }`,
    '5:48: ${me.fone}: the result has no field "fone". Did you mean "phone"?',
  ],
  ["a missing configuration", `config: nope.yaml\n${STEP}call: a`, "1:9: There is no file nope.yaml."],
];

function assertReported(files, name, expected) {
  const { status, stdout, stderr } = gatehouse(["replay"], { cwd: tempFolder(files) });
  assert.deepEqual([status, stdout], [2, ""]);
  assert.equal(stderr.slice(0, name.length + 1 + expected.length), `${name}:${expected}`);
  assert.equal(stderr.trimEnd().split("\n").length, 1, stderr);
}

describe("a mistake in a file gives one line with its place and cause, and exit 2", () => {
  for (const [what, text, expected] of CONFIG_MISTAKES) {
    it(what, () =>
      assertReported({ "gatehouse.yaml": text, "a.scenario.yaml": `${STEP}call: a` }, "gatehouse.yaml", expected),
    );
  }
  for (const [what, text, expected] of SCENARIO_MISTAKES) {
    it(what, () => assertReported({ "a.scenario.yaml": text }, "a.scenario.yaml", expected));
  }
  it("text that is not UTF-8", () => {
    assertReported(
      { "a.scenario.yaml": Buffer.from("title: caf\xe9", "latin1") },
      "a.scenario.yaml",
      "1:1: The file is not UTF-8.",
    );
  });
});
