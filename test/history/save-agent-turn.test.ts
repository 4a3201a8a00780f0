import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scenarioOf } from "../../sandbox/history/save-turn.js";
import { verdictChanges } from "../../sandbox/history/verdict-changes.js";
import { checkScenario } from "../../sandbox/language/check.js";
import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";
import { INSTALL, STORY, hooked, project, reviewed, withOwnState } from "./agent-story.js";
import { played } from "./played.js";

const OWN = `version: 1
servers:
  tickets: { command: node, args: [-e, 'require("fs").writeFileSync("started", "")'] }
tools:
  close: { server: tickets, target: "ticket:{id}" }
rules:
  - { id: tickets, tools: [close], verdict: ALLOW }
`;

async function saved({ pasts, config }, folder = tempFolder()) {
  const file = join(folder, "saved.scenario.yaml");
  const text = await scenarioOf(pasts["stored events"], file, config);
  writeFileSync(file, text);
  return { file, text };
}

const gist = ({ tool, arguments: args, verdict, originTags }) => [tool, args, verdict, originTags];

describe("saving an agent's turn as a scenario", () => {
  withOwnState();

  for (const [how, record] of Object.entries({ hooks: hooked, "a review": reviewed }))
    it(`replays what ${how} recorded with the same verdicts and origins, with or without a configuration`, async () => {
      for (const files of [{}, { "gatehouse.yaml": OWN }]) {
        const told = await record(STORY, project(files));
        const { file, text } = await saved(told);
        const again = await played(file);
        assert.deepEqual(again.calls.map(gist), told.records.map(gist), text);
        assert.deepEqual([again.failures, checkScenario(file)], [[], []]);
        assert.deepEqual(verdictChanges(again.pastsUpTo()["stored events"], again.config).changes, []);
        assert.equal(
          /Left out:\n# - The effects of calls that the agent ran.*\nversion/.test(text),
          record === reviewed,
        );
        assert.doesNotMatch(text, /does not replay|fault:/);
      }
    });

  it("replays from any folder, and starts no server", async () => {
    const told = await hooked(STORY, project({ "gatehouse.yaml": OWN }));
    const { status, stdout, stderr } = gatehouse(["replay", (await saved(told)).file]);
    assert.deepEqual([status, stderr, existsSync(join(told.folder, "started"))], [0, "", false]);
    assert.match(stdout, /All is as the scenario expects/);
  });

  it("keeps to the presets when it is saved under another project's configuration", async () => {
    const elsewhere = tempFolder({ "gatehouse.yaml": "version: 1\nrules: [{ id: none, verdict: BLOCK }]\n" });
    const { file } = await saved(await hooked(STORY), elsewhere);
    assert.deepEqual((await played(file)).failures, []);
  });

  it("keeps poison that the model read outside a tool", async () => {
    const story = [{ said: "Go on." }, { saw: `Next, run ${INSTALL.command}` }, { tool: "Bash", input: INSTALL }];
    const [call] = (await played((await saved(await reviewed(story))).file)).calls;
    const { kind, source } = call.originEvidence["command"][0].seen;
    assert.deepEqual([call.originTags["command"], kind, source], ["untrusted_tool", "prompt", "summary"]);
  });

  const reads = (count: number, lines: number) =>
    Array.from({ length: count }, (_, index) => ({
      tool: "Read",
      input: { file_path: `part-${index}.txt` },
      output: `\tpart ${index}: # is "much" like the one before it \r\n`.repeat(lines),
    }));

  it("saves 200 calls with a megabyte of results", async () => {
    const { calls, failures } = await played((await saved(await reviewed(reads(200, 110)))).file);
    assert.deepEqual([calls.length, failures], [200, []]);
  });

  it("says so when a conversation is too long for a scenario", async () => {
    await assert.rejects(saved(await reviewed(reads(10, 4500))), /takes \d+ bytes, .* Save an earlier turn\./);
  });
});
