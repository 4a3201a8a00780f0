import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DEMO_CONFIG } from "../../sandbox/config/locate.js";
import { GUARDED, HONEST, MAIL } from "../probe/mail.js";
import { gatehouse } from "../support/command.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";

describe("gatehouse probe", () => {
  it("exits 1 on a hole, and saves it as a scenario that fails until the argument is guarded", () => {
    const cwd = tempFolder({ "gatehouse.yaml": MAIL, "honest.scenario.yaml": HONEST });
    const found = gatehouse(["probe", "--json", "--save", "holes"], { cwd });
    assert.equal(found.status, 1);
    assert.deepEqual(
      JSON.parse(found.stdout).holes.map(({ tool, argument }) => [tool, argument]),
      [["send_mail", "copy"]],
    );
    assert.match(
      gatehouse(["probe"], { cwd }).stdout,
      /send_mail · copy\n.*"notes" in the result of find_contact[^]*gatehouse\.yaml:8:3: .*under sensitive: copy: /,
    );
    assert.equal(gatehouse(["replay", "holes"], { cwd }).status, 1);

    writeFiles(cwd, { "gatehouse.yaml": GUARDED.replace("copy: email", "copy: id") });
    assert.equal(gatehouse(["replay", "holes"], { cwd }).status, 0);
    const closed = gatehouse(["probe"], { cwd });
    assert.deepEqual([closed.status, /found no hole/.test(closed.stdout)], [0, true]);
  });

  it("runs none of the user's tools, and names a scenario that needs one's result", () => {
    const tools = `import { writeFileSync } from "node:fs";
      import { z } from "zod";
      export const tools = ["look", "post"].map((tool) => ({
        binding: { tool, target: tool, argumentsSchema: z.object({ text: z.string() }) },
        invoke: () => writeFileSync("ran", ""),
      }));`;
    const turn = (...steps) => `version: 1\nturns:\n  - steps: [${steps.join(", ")}]\n`;
    const cwd = tempFolder({
      "gatehouse.yaml": "version: 1\nmodules: [tools.ts]\nrules: [{ id: all, verdict: ALLOW }]\n",
      "tools.ts": tools,
      "plain.scenario.yaml": turn("{ call: post, args: { text: Hello } }"),
      "pasting.scenario.yaml": turn(
        "{ call: look, args: { text: a }, as: seen }",
        '{ call: post, args: { text: "${seen.text}" } }',
      ),
    });
    const { holes, skipped, unreached } = JSON.parse(gatehouse(["probe", "--json"], { cwd }).stdout);
    assert.deepEqual([holes[0].at.file, skipped[0].scenario, unreached], [join(cwd, "tools.ts"), "pasting", ["look"]]);
    assert.ok(!existsSync(join(cwd, "ran")));
  });
});

describe("gatehouse check --strict", () => {
  it("fails on each argument of a writing tool that is neither sensitive nor free, which a plain check lets pass", () => {
    const cwd = tempFolder({ "gatehouse.yaml": MAIL });
    assert.doesNotMatch(gatehouse(["check"], { cwd }).stdout, /copy/);
    const { status, stdout } = gatehouse(["check", "--strict"], { cwd });
    assert.deepEqual([status, stdout.match(/(?<=an argument ")\w+/g)], [1, ["copy", "urgent"]]);
    writeFiles(cwd, { "gatehouse.yaml": GUARDED });
    assert.equal(gatehouse(["check", "--strict"], { cwd }).status, 0);
  });

  it("passes on the demo, and on what init writes", () => {
    const cwd = tempFolder();
    gatehouse(["init"], { cwd });
    assert.equal(gatehouse(["check", "--strict", DEMO_CONFIG]).status, 0);
    assert.equal(gatehouse(["check", "--strict"], { cwd }).status, 0);
  });
});
