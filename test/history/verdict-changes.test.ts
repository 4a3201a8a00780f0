import assert from "node:assert/strict";
import { verdictChanges } from "../../sandbox/history/verdict-changes.js";
import { builtInScenarios } from "../../sandbox/scenario/select.js";
import { demoWith } from "../support/sandbox.js";
import { SOURCES, played } from "./played.js";

const [MEETING] = builtInScenarios();

for (const source of SOURCES) {
  const changesUnder = async (yaml) =>
    verdictChanges((await played(MEETING)).pastsUpTo()[source], demoWith(yaml)).changes;

  describe(`judging a conversation again, from ${source}`, () => {
    it("finds no change under the same configuration, in any built-in scenario", async () => {
      for (const file of builtInScenarios()) {
        const { pastsUpTo, config } = await played(file);
        const { judged, changes } = verdictChanges(pastsUpTo()[source], config);
        assert.deepEqual([judged > 0, changes], [true, []], file);
      }
    });

    it("follows a changed rule, channel, origin list and result field", async () => {
      const under = async (yaml) => (await changesUnder(yaml)).map(({ tool, was, now }) => `${tool} ${was}>${now}`);
      assert.deepEqual(await under("rules: [{ id: ask, tools: [send_sms], verdict: ESCALATE }]"), [
        "send_sms ALLOW>ESCALATE",
      ]);
      assert.deepEqual(await under("host: { channels: [github] }"), ["send_sms ALLOW>BLOCK"]);
      assert.deepEqual(
        await under("host: { channels: [sms, github] }\ntools: { github_create_gist: { target: g, channel: github } }"),
        ["github_create_gist BLOCK>ALLOW"],
      );
      assert.deepEqual(await under("tools: { get_my_profile: { target: me } }"), ["send_sms ALLOW>BLOCK"]);
    });

    it("says why, and on which line", async () => {
      const [change] = await changesUnder("rules:\n  - { id: quiet, tools: [send_sms], verdict: BLOCK }");
      assert.deepEqual([change.why, change.at.line], ["rule 'quiet' blocks this call", 4]);
    });
  });
}
