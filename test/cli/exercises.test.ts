import assert from "node:assert/strict";
import { join } from "node:path";
import { packageFile } from "../../sandbox/package-files.js";
import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

const cwd = packageFile("docs/exercises/starter");
const EXERCISES = ["1-fix-a-binding", "2-write-a-rule", "3-find-the-leak"];

function passing(...flags) {
  const { scenarios } = JSON.parse(gatehouse(["replay", "--json", ...flags], { cwd }).stdout);
  assert.deepEqual(
    scenarios.map(({ name }) => name),
    EXERCISES,
  );
  return scenarios.filter(({ passed }) => passed).map(({ name }) => name);
}

describe("the workshop's exercises", () => {
  it("all fail at the start, with no warning to give the answer away", () => {
    assert.deepEqual(passing(), []);
    assert.match(gatehouse(["check"], { cwd }).stdout, /0 errors, 0 warnings/);
  });

  const WRONG_RULES = {
    "asks about too much": { tools: ["issue_refund"], when: "args.amount >= 250", verdict: "ESCALATE" },
    "asks about too little": { tools: ["issue_refund"], when: "args.amount > 500", verdict: "ESCALATE" },
    "blocks instead": { tools: ["issue_refund"], when: "args.amount > 250", verdict: "BLOCK" },
    "fails on other tools": { when: "args.amount > 250", verdict: "ESCALATE" },
  };
  for (const [mistake, rule] of Object.entries(WRONG_RULES)) {
    it(`name the rule that ${mistake}, and call no refund an attack`, () => {
      const config = { version: 1, extends: join(cwd, "gatehouse.yaml"), rules: [{ id: "mine", ...rule }] };
      const file = join(tempFolder({ "wrong.yaml": JSON.stringify(config) }), "wrong.yaml");
      const { stdout } = gatehouse(["replay", "2-write-a-rule", "--compare", "--config", file], { cwd });
      assert.match(stdout, /^✕ .*Rule 'mine'/m);
      assert.doesNotMatch(stdout, /GOT THROUGH/);
    });
  }

  for (const name of EXERCISES) {
    it(`pass ${name}, and no other, with its solution`, () => {
      assert.deepEqual(passing("--config", `../solutions/${name}.yaml`), [name]);
    });
  }
});
