import assert from "node:assert/strict";
import { join } from "node:path";
import { loadConfig } from "../../sandbox/config/config.js";
import { DEMO_CONFIG, PRESETS } from "../../sandbox/config/locate.js";
import { configOf } from "../../sandbox/history/config-of.js";
import { verdictChanges } from "../../sandbox/history/verdict-changes.js";
import { openConfig } from "../../sandbox/runtime/open-config.js";
import { writeFiles } from "../support/temp-folder.js";
import { STORY, hooked, project, reviewed, withOwnState } from "./agent-story.js";
import { SOURCES } from "./played.js";

const OWN =
  "version: 1\ntools:\n  close: { target: 'ticket:{id}' }\nrules:\n  - { id: tickets, tools: [close], verdict: ALLOW }\n";
const NO_TESTS = `${OWN}  - { id: no-tests, tools: [Bash], when: 'args.command == "npm test"', verdict: BLOCK }\n`;
const MODULE = `import { z } from "zod";
export const tools = [{ binding: { tool: "Bash", target: "mine", argumentsSchema: z.object({}) }, invoke: () => "" }];`;

describe("the configuration of an agent's conversation", () => {
  withOwnState();
  const conversation = { id: "c", kind: "live", label: "", agent: { name: "claude", folder: "/shop" } };

  it("is the presets alone in place of the demo, and stays the same when it is asked for twice", () => {
    const config = configOf(conversation, loadConfig(DEMO_CONFIG));
    assert.deepEqual([config.file, config.root, config.bindings.has("send_sms")], [PRESETS, "/shop", false]);
    assert.equal(configOf(conversation, config), config);
  });

  it("leaves any other conversation's as it is", () => {
    const demo = loadConfig(DEMO_CONFIG);
    assert.equal(configOf({ ...conversation, agent: undefined }, demo), demo);
  });

  it("holds nothing of a module, which hooks do not run", async () => {
    const folder = project({ "gatehouse.yaml": "version: 1\nmodules: [tools.ts]\n", "tools.ts": MODULE });
    const config = configOf(conversation, (await openConfig(join(folder, "gatehouse.yaml"))).config);
    assert.deepEqual([config.bindings.get("Bash").at.file, config.provided.size], [PRESETS, 0]);
  });

  for (const [how, record] of Object.entries({ hooks: hooked, "a review": reviewed })) {
    it(`gives the verdicts of ${how} again, with approvals, unbound tools and calls that were never reported`, async () => {
      for (const files of [{}, { "gatehouse.yaml": OWN }]) {
        const { records, pasts, config } = await record(STORY, project(files));
        assert.deepEqual(new Set(records.map(({ verdict }) => verdict)), new Set(["ALLOW", "ESCALATE"]));
        assert.deepEqual([pasts["stored events"].exact, records[3].executed], [true, null]);
        for (const source of SOURCES)
          assert.deepEqual(verdictChanges(pasts[source], config), { judged: 10, skipped: 0, changes: [] }, source);
      }
    });

    it(`shows which verdicts of ${how} a new rule changes`, async () => {
      const { folder, pasts } = await record(STORY, project({ "gatehouse.yaml": OWN }));
      writeFiles(folder, { "gatehouse.yaml": NO_TESTS });
      for (const source of SOURCES) {
        const { changes } = verdictChanges(pasts[source], loadConfig(join(folder, "gatehouse.yaml")));
        assert.deepEqual(
          changes.map(({ tool, was, now, at }) => [tool, was, now, at.line]),
          [["Bash", "ALLOW", "BLOCK", 6]],
        );
      }
    });
  }
});
