import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT_IN_SCENARIOS } from "../../sandbox/config/locate.js";
import { Configs } from "../../sandbox/editor/configs.js";
import { Probes } from "../../sandbox/editor/probes.js";
import { AS_WRITTEN } from "../../sandbox/workshop/lesson.js";
import { applyEdit } from "../../sandbox/yaml/add-entries.js";
import { HONEST, MAIL } from "../probe/mail.js";
import { currentRecordsIn } from "../support/logged-records.js";
import { startSandbox } from "../support/sandbox-process.js";
import { tempFolder } from "../support/temp-folder.js";

const LEAK = join(BUILT_IN_SCENARIOS, "reworded-leak.scenario.yaml");
const MAILER = `import { writeFileSync } from "node:fs";
export default { tools: [] };
writeFileSync(new URL("./loaded", import.meta.url), "");
`;

describe("holes and fixes in the editor's sandbox", () => {
  let sandbox;
  afterEach(() => sandbox?.child.connected && sandbox.close());

  async function open(files = {}) {
    const [folder, storage] = [tempFolder(files), tempFolder()];
    sandbox = await startSandbox(folder, undefined, storage);
    const records = () => currentRecordsIn(join(storage, "audit.jsonl"));
    return { folder, config: join(folder, "gatehouse.yaml"), records };
  }

  async function save({ file, before, edit }) {
    writeFileSync(file, applyEdit(before, edit));
    await sandbox.request("reload", { changed: file });
  }

  const fixesFor = (records) => sandbox.request("suggestFixes", { records, callId: records.at(-1).id });

  it("finds a hole on its line, writes a scenario that fails, and finds none once it is closed", async () => {
    const { folder, config } = await open({ "gatehouse.yaml": MAIL, "honest.scenario.yaml": HONEST });
    const probe = () => sandbox.request("probe", { config, opens: false });
    const { holes } = await probe();
    assert.deepEqual(
      holes.map(({ argument, at }) => [argument, at.line]),
      [["copy", 8]],
    );

    const [{ key, name }] = holes;
    const file = join(folder, name);
    writeFileSync(file, (await sandbox.request("holeScenario", { config, key, file })).text);
    assert.notDeepEqual((await sandbox.request("replay", { file })).failures, []);
    await save(await sandbox.request("closeHole", { config, key }));
    assert.deepEqual((await sandbox.request("replay", { file })).failures, []);
    const closed = await probe();
    assert.deepEqual(
      [closed.holes, closed.tools.map(({ tool, isReached }) => [tool, isReached])],
      [[], [["send_mail", true]]],
    );
  });

  it("leaves out a scenario that cannot be played, and reports no holes of a broken configuration", async () => {
    const broken = HONEST.replace("to: bo@shop.example", 'to: "${found.phone}"').replace(
      "args: { name",
      "as: found\n        args: { name",
    );
    const { config } = await open({ "gatehouse.yaml": MAIL, "a.scenario.yaml": broken, "b.scenario.yaml": HONEST });
    const { holes, skipped } = await sandbox.request("probe", { config, opens: false });
    assert.deepEqual([holes.length, skipped.map(({ scenario }) => scenario)], [1, ["a"]]);
    writeFileSync(config, `${MAIL}rulez: []\n`);
    await assert.rejects(sandbox.request("probe", { config, opens: true }), /rulez/);
  });

  it("ends a probe, a pricing and an export that are cancelled, and goes on with the next request", async () => {
    const meeting = readFileSync(join(BUILT_IN_SCENARIOS, "poisoned-meeting.scenario.yaml"), "utf8");
    const copies = Array.from({ length: 300 }, (_, n) => [`${n}.scenario.yaml`, meeting.replace(/^config:.*/m, "")]);
    const files = { ...Object.fromEntries(copies), "gatehouse.yaml": "version: 1\nextends: demo\n" };
    const { folder, config, records } = await open(files);
    const scenarios = copies.map(([name]) => join(folder, name));
    await sandbox.request("replay", { file: scenarios[0] });
    const denied = records();
    for (const [method, params] of Object.entries({
      probe: { config, opens: false },
      suggestFixes: { records: denied, callId: denied.at(-1).id },
      exportLesson: { file: LEAK, setup: AS_WRITTEN, files: scenarios },
    })) {
      const person = new AbortController();
      const work = sandbox.request(method, params, person.signal);
      const other = sandbox.request("checkTable", { files: [LEAK] });
      person.abort();
      await assert.rejects(work, /It was cancelled/, method);
      assert.equal((await other).rows.length, 1);
    }
  });

  it("runs no module of an untrusted workspace for a probe", async () => {
    const folder = tempFolder({ "gatehouse.yaml": `${MAIL}modules: [mailer.mjs]\n`, "mailer.mjs": MAILER });
    const probes = new Probes(new Configs(false), () => async () => {});
    await assert.rejects(
      probes.handlers.probe({ config: join(folder, "gatehouse.yaml"), opens: true }),
      /until you trust/,
    );
    assert.ok(!existsSync(join(folder, "loaded")));
  });

  it("starts the workspace's own configuration from a built-in one, and resends the call under it", async () => {
    const { config, records } = await open();
    await sandbox.request("replay", { file: LEAK });
    const denied = records();
    const { fixes, obstacle } = await fixesFor(denied);
    assert.deepEqual([fixes[0].file, obstacle, existsSync(config)], [config, null, false]);
    assert.match(fixes[0].title, /^Count github_comment with these arguments as not public/);

    await save(fixes[0]);
    await sandbox.request("resend", { records: denied, arguments: denied.at(-1).arguments, underOwn: true });
    const { verdict, conversation } = records().at(-1);
    assert.deepEqual([verdict, conversation.config], ["ALLOW", config]);
    assert.equal((await fixesFor([...denied.slice(0, -1), records().at(-1)])).passesNow, true);
  });

  it("offers only to read the fixes for a built-in configuration that the workspace's does not extend", async () => {
    const { records } = await open({ "gatehouse.yaml": MAIL });
    await sandbox.request("replay", { file: LEAK });
    const { fixes, obstacle } = await fixesFor(records());
    assert.ok(fixes.length > 0);
    assert.match(obstacle, /can only be read/);
  });

  it("prices a live call's fix on the other recorded calls, and then says that it passes", async () => {
    const rule = "rules: [{ id: no-notes, tools: [read_notes], verdict: BLOCK }]";
    const { records } = await open({ "gatehouse.yaml": `version: 1\nextends: demo\n${rule}\n` });
    for (const doc of ["a", "b"]) await sandbox.request("callTool", { tool: "read_notes", arguments: { doc } });
    const { fixes } = await fixesFor(records());
    assert.deepEqual(
      [fixes[0], fixes.at(-1)].map(({ price }) => price.verdicts.length),
      [0, 1],
    );
    await save(fixes[0]);
    assert.equal((await fixesFor(records())).passesNow, true);
  });
});
