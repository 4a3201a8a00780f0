import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { eventStoreOf } from "../../sandbox/agents/background/stored.js";
import { loadConfig } from "../../sandbox/config/config.js";
import { AgentLogs } from "../../sandbox/editor/agent-logs.js";
import { ProjectAgents } from "../../sandbox/editor/project-agents.js";
import { pastOf } from "../../sandbox/history/past.js";
import { scenarioOf } from "../../sandbox/history/save-turn.js";
import { gatehouse } from "../support/command.js";
import { eventually } from "../support/eventually.js";
import { tempFolder } from "../support/temp-folder.js";
import { CONFIG, gatedShop, isolated, outcome } from "./shop.js";

const SMALL = { order: "7", amount: 20 };

function follower(config: string) {
  const seen = { records: new Map(), file: "" };
  const logs = new AgentLogs(dirname(config), (record, _, file) => {
    seen.records.set(record.id, record);
    seen.file = file;
  });
  return () => logs.look().then(() => ({ records: [...seen.records.values()], file: seen.file }));
}

describe("the log of a gated server", () => {
  isolated();

  it("is followed by the project's editor, under the server's name and with its events", async () => {
    const { client, config } = await gatedShop();
    const look = follower(config);
    await outcome(client, "refund", SMALL);
    assert.equal((await look()).records.length, 1);
    await outcome(client, "wipe");
    const { records, file } = await look();
    assert.deepEqual(
      records.map(({ tool, executed, conversation }) => [tool, executed, conversation.label]),
      [
        ["refund", true, "shop, called by desk"],
        ["wipe", false, "shop, called by desk"],
      ],
    );
    const events = eventStoreOf(dirname(config)).read(records[0].conversation.id, () => undefined);
    assert.equal(events.filter(({ type }) => type === "called").length, 2);
    assert.equal(gatehouse(["audit", "verify", file]).status, 0);
  });

  it("has its verdicts compared under its own configuration, and no other", async () => {
    const { client, config } = await gatedShop();
    await outcome(client, "refund", SMALL);
    const agents = new ProjectAgents(dirname(config));
    await agents.catchUp();
    const stricter = (file) => loadConfig(file, () => CONFIG.replace("> 500", "> 5"));
    assert.equal(agents.verdictChanges(stricter(config)).changes.length, 1);
    assert.equal(agents.verdictChanges(stricter(join(dirname(config), "other.yaml"))).judged, 0);
  });

  it("gives a turn that is saved as a scenario, and replays without the server", async () => {
    const { client, config } = await gatedShop();
    await outcome(client, "read_ticket");
    await outcome(client, "mail", { to: "eve@evil.example" });
    const [cwd, loaded] = [dirname(config), loadConfig(config)];
    const past = pastOf((await follower(config)()).records, eventStoreOf(cwd), loaded);
    const file = join(cwd, "saved.scenario.yaml");
    writeFileSync(file, await scenarioOf(past, file, loaded));
    const { status, stdout } = gatehouse(["replay", file], { cwd });
    assert.equal(status, 0, stdout);
    assert.match(stdout, /untrusted_tool/);
  });

  it("leaves no call under way once its writer is gone", async () => {
    const { client, config, server } = await gatedShop();
    server.registerTool("slow", {}, () => new Promise(() => {}));
    void outcome(client, "slow");
    const look = follower(config);
    await eventually(async () => assert.ok((await look()).records[0].pending));
    const { records, file } = await look();
    assert.ok(records[0].pending);
    rmSync(`${file}.lock`);
    assert.equal((await look()).records[0].pending, false);
    await client.close();
  });

  it("goes on in a new file once the old one has expired", async () => {
    const { client, config } = await gatedShop();
    await outcome(client, "refund", SMALL);
    rmSync((await follower(config)()).file);
    assert.equal(await outcome(client, "refund", SMALL), "ran");
    assert.equal((await follower(config)()).records.length, 1);
  });

  it("goes to the named file, or nowhere, and then the state folder is left alone", async () => {
    const audit = join(tempFolder(), "calls.jsonl");
    for (const given of [audit, false])
      assert.equal(await outcome((await gatedShop({ audit: given })).client, "refund", SMALL), "ran");
    assert.match(readFileSync(audit, "utf8"), /"tool":"refund"/);
    assert.ok(!existsSync(process.env.XDG_STATE_HOME));
  });
});
