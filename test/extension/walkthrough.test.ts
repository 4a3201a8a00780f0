import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { scenarioName } from "../../sandbox/config/locate.ts";
import { packageFile } from "../../sandbox/package-files.ts";
import { builtInScenarios } from "../../sandbox/scenario/select.ts";

const { commands, walkthroughs } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")).contributes;

describe("the walkthrough", () => {
  it("starts with the three ways in", () => {
    assert.deepEqual(
      walkthroughs[0].steps.slice(0, 3).map(({ title }) => title),
      ["Watch the poisoned meeting", "Review your last conversation", "Connect your agent"],
    );
  });

  for (const { title, description, completionEvents, media } of walkthroughs[0].steps) {
    it(`has a real action, a way to complete and a picture for "${title}"`, () => {
      const action = new URL(/^\[.+\]\((command:.+)\)$/m.exec(description)[1]);
      assert.ok(commands.some(({ command }) => command === action.pathname));
      for (const name of JSON.parse(decodeURIComponent(action.search.slice(1)) || "[]"))
        assert.ok(builtInScenarios().map(scenarioName).includes(name));
      assert.ok(completionEvents.includes(`onCommand:${action.pathname}`));
      assert.ok(existsSync(packageFile(media.markdown ?? media.image)));
    });
  }
});
