import assert from "node:assert/strict";
import { packageFile } from "../../sandbox/package-files.js";
import { gatehouse } from "../support/command.js";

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

  for (const name of EXERCISES) {
    it(`pass ${name}, and no other, with its solution`, () => {
      assert.deepEqual(passing("--config", `../solutions/${name}.yaml`), [name]);
    });
  }
});
