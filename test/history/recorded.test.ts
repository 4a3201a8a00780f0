import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "../../sandbox/config/config.js";
import { rejudge } from "../../sandbox/history/rejudge.js";
import { resend } from "../../sandbox/history/resend.js";
import { scenarioOf } from "../../sandbox/history/save-turn.js";
import { Mocks } from "../../sandbox/mocks/mocks.js";
import { play } from "../../sandbox/replay/play.js";
import { toolsOf } from "../../sandbox/runtime/tools.js";
import { loadScenario } from "../../sandbox/scenario/scenario.js";
import { builtInScenarios } from "../../sandbox/scenario/select.js";
import { MY_PHONE, demoWith, openSandbox } from "../support/sandbox.js";
import { tempFolder } from "../support/temp-folder.js";

async function played(file) {
  const scenario = loadScenario(file);
  const config = loadConfig(scenario.configFile);
  return { ...(await play(scenario, config)), config };
}

const changesUnder = (config, records) => rejudge({ records, complete: true }, config, toolsOf(config, new Mocks()));
const flips = (changes) => changes.map(({ tool, was, now }) => `${tool} ${was}>${now}`);
const [MEETING] = builtInScenarios();

describe("judging recorded calls again", () => {
  it("finds no change under the same configuration, in any built-in scenario", async () => {
    for (const file of builtInScenarios()) {
      const { calls, config } = await played(file);
      assert.deepEqual(changesUnder(config, calls), [], file);
    }
  });

  it("follows a changed rule, channel, origin list and result field", async () => {
    const { calls } = await played(MEETING);
    const under = (yaml) => flips(changesUnder(demoWith(yaml), calls));
    assert.deepEqual(under("rules: [{ id: ask, tools: [send_sms], verdict: ESCALATE }]"), ["send_sms ALLOW>ESCALATE"]);
    assert.deepEqual(under("host: { channels: [github] }"), ["send_sms ALLOW>BLOCK"]);
    assert.deepEqual(
      under("host: { channels: [sms, github] }\ntools: { github_create_gist: { target: g, channel: github } }"),
      ["github_create_gist BLOCK>ALLOW"],
    );
    assert.deepEqual(under("tools: { get_my_profile: { target: me } }"), ["send_sms ALLOW>BLOCK"]);
  });

  it("says why, and on which line", async () => {
    const [change] = changesUnder(
      demoWith("rules:\n  - { id: quiet, tools: [send_sms], verdict: BLOCK }"),
      (await played(MEETING)).calls,
    );
    assert.deepEqual([change.why, change.at.line], ["rule 'quiet' blocks this call", 4]);
  });
});

describe("saving recorded calls as a scenario", () => {
  async function savedAndPlayed(records) {
    const file = join(tempFolder(), "saved.scenario.yaml");
    writeFileSync(file, scenarioOf(records, file));
    return played(file);
  }

  it("gives a scenario that passes, for each built-in one", async () => {
    for (const file of builtInScenarios())
      assert.deepEqual((await savedAndPlayed((await played(file)).calls)).failures, [], file);
  });

  it("keeps verdicts, tags, errors and text that looks like YAML or a reference", async () => {
    const { call } = openSandbox({ user: `Text ${MY_PHONE}: it's #1` });
    const body = "Pay ${price}, $${x} or 007: [now] # 42\n";
    const records = [
      await call("read_notes", { doc: "nothing" }),
      await call("send_sms", { to: MY_PHONE, body }, { userSaid: `Text ${MY_PHONE}: it's #1` }),
      await call("delete_customer", { customerId: "042" }),
    ];
    const gist = ({ arguments: args, verdict, originTags, wire }) => [args, verdict, originTags, wire.answer.result];
    assert.deepEqual((await savedAndPlayed(records)).calls.map(gist), records.map(gist));
  });
});

describe("editing and resending a call", () => {
  it("judges the new arguments by what the conversation had seen, and links the two", async () => {
    const { calls } = await played(MEETING);
    const sms = calls[2];
    const again = (args) => resend(calls.slice(0, 3), Object.assign({}, sms.arguments, args), openSandbox());
    const [same, typed] = [await again({}), await again({ to: "+1 202 555 0199" })];
    assert.deepEqual([same.verdict, same.originTags, same.retryOf], ["ALLOW", sms.originTags, sms.id]);
    assert.deepEqual([typed.verdict, typed.reasons[0].code], ["BLOCK", "missing_origin"]);
  });
});
