import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  BODY,
  ESM,
  KINDS,
  NEVER_SETTLES,
  configOf,
  folderWithZod,
  moduleWith,
  scenarioOf,
} from "../runtime/module-samples.js";
import { eventually } from "../support/eventually.js";
import { startSandbox } from "../support/sandbox-process.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";

const PROJECT = { "gatehouse.yaml": configOf("tools.ts"), "tools.ts": moduleWith(), "a.scenario.yaml": scenarioOf() };
const DEMO = "version: 1\nextends: demo\n";
const BROKEN = "version: 1\nextend: demo\n";

describe("reloading in the extension's sandbox", () => {
  let close = () => {};
  afterEach(() => close());

  /** It stands in for the extension, which reloads only for a file that it was told to watch, or a gatehouse.yaml. */
  async function open(files, { folder = tempFolder(), workspace = "" } = {}) {
    writeFiles(folder, files);
    const seen = { banner: null, verdictLists: 0, watched: new Set(), rows: new Map() };
    const watch = ({ files: sources }) => sources.forEach((file) => seen.watched.add(file));
    const sandbox = await startSandbox(
      join(folder, workspace),
      (events) =>
        events
          .on("config", ({ problem }) => (seen.banner = problem))
          .on("config", watch)
          .on("sources", watch)
          .on("verdictChanges", () => seen.verdictLists++)
          .on("calls", ({ entries }) => entries.forEach(({ row }) => seen.rows.set(row.id, row))),
      tempFolder(),
      { cwd: folder, silent: true },
    );
    close = () => sandbox.child.connected && sandbox.close();
    async function changed(name) {
      const file = join(folder, name);
      assert.ok(seen.watched.has(file) || name.endsWith("gatehouse.yaml"), `${name} is not watched.`);
      await sandbox.request("reload", { changed: file });
    }
    return {
      seen,
      folder,
      changed,
      save: (name, text) => {
        writeFiles(folder, { [name]: text });
        return changed(name);
      },
      replay: (name = "a.scenario.yaml") => sandbox.request("replay", { file: join(folder, name) }),
      liveCallRuns: async () => {
        const { callId } = await sandbox.request("callTool", { tool: "greet", arguments: { name: "Eve" } });
        return seen.rows.get(callId).executed;
      },
    };
  }

  for (const [kind, { module, files, edited }] of Object.entries(KINDS)) {
    it(`stops a live call once ${kind} forbids it`, async () => {
      const folder = folderWithZod({ "gatehouse.yaml": configOf(module) });
      const { seen, save, liveCallRuns } = await open(files("{}"), { folder });
      assert.equal(seen.banner, null);
      assert.equal(await liveCallRuns(), true);
      await save(edited, files('{ "name": ["user"] }')[edited]);
      assert.equal(seen.banner, null);
      assert.equal(await liveCallRuns(), false);
    });
  }

  it("watches and reloads a file that a tool imports only when it is called", async () => {
    const { save, liveCallRuns } = await open({
      ...PROJECT,
      "tools.ts": moduleWith({ invoke: '(await import("./late.mjs")).run();' }),
      "late.mjs": "export const run = () => {};",
    });
    assert.equal(await liveCallRuns(), true);
    await save("late.mjs", 'export const run = () => { throw new Error("no"); };');
    assert.equal(await liveCallRuns(), null);
  });

  it("gives up on a module that never finishes loading, and reloads it once it is mended", async () => {
    const { seen, save, liveCallRuns } = await open(PROJECT);
    await save("tools.ts", moduleWith({ top: NEVER_SETTLES }));
    assert.match(seen.banner, /^tools\.ts:1:1: .*top-level await.*\nThe last good/);
    await save("tools.ts", moduleWith({ sensitive: '{ name: ["user"] }' }));
    assert.equal(seen.banner, null);
    assert.equal(await liveCallRuns(), false);
  }).timeout(40_000);

  const importing = (specifier) => ({ "tools.ts": moduleWith({ top: `import "${specifier}";` }) });
  const missing = {
    "an import with no ending": [importing("./words"), "words.ts", ""],
    "an import of .js that is written as .ts": [importing("./words.js"), "words.ts", ""],
    "an import of a folder": [importing("./lib/words"), "lib/words/index.mjs", ""],
    "an import of an import": [{ ...importing("./a.cjs"), "a.cjs": 'require("./b.json");' }, "b.json", "{}"],
    "a module": [{ "gatehouse.yaml": configOf("other.ts") }, "other.ts", moduleWith()],
    "a file to extend": [{ "gatehouse.yaml": "version: 1\nextends: ./base.yaml" }, "base.yaml", configOf("tools.ts")],
  };
  for (const [what, [files, made, text]] of Object.entries(missing)) {
    it(`clears the error when ${what} that was missing is made`, async () => {
      const { seen, save, liveCallRuns } = await open({ ...PROJECT, ...files });
      assert.match(seen.banner, /Cannot find module|There is no file/);
      await save(made, text);
      assert.equal(seen.banner, null);
      assert.equal(await liveCallRuns(), true);
    });
  }

  it("clears the error when a missing package is installed", async () => {
    const { seen, folder, save } = await open({ ...PROJECT, ...importing("words"), "package.json": "{}" });
    assert.match(seen.banner, /Cannot find module 'words'/);
    writeFiles(folder, { "node_modules/words/lib/main.js": "" });
    await save("node_modules/words/package.json", '{ "main": "lib/main.js" }');
    assert.equal(seen.banner, null);
  });

  const uncaught = {
    "a rejection at its top level": { top: 'Promise.reject(new Error("boom"));' },
    "a rejection in a tool": { invoke: 'Promise.reject(new Error("boom"));' },
    "a rejection that is no Error": { invoke: 'Promise.reject("boom");' },
    "a throw from a timer that outlasts the last step": { invoke: 'setTimeout(() => { throw "boom"; }, 200);' },
    "a throw from an interval that outlasts the reload": { top: 'setInterval(() => { throw new Error("boom"); }, 5);' },
  };
  for (const [what, code] of Object.entries(uncaught)) {
    it(`fails the scenario for a module with ${what}, and passes it once that is mended`, async () => {
      const { seen, save, replay } = await open({ ...PROJECT, "tools.ts": moduleWith(code) });
      const { failures } = await replay();
      assert.deepEqual(
        failures.map(({ message }) => message),
        ["The module has an uncaught error: boom"],
      );
      await save("tools.ts", moduleWith());
      assert.deepEqual((await replay()).failures, []);
      assert.equal(seen.banner, null);
    });
  }

  it("shows the uncaught error of a live call in the banner, at its line, and goes on", async () => {
    const { seen, liveCallRuns } = await open({
      ...PROJECT,
      "tools.ts": `${ESM}const fail = async () => { throw new Error("boom"); };\nexport const tools = ${BODY("{}", "fail();")};`,
    });
    await liveCallRuns();
    await eventually(() => assert.match(String(seen.banner), /^tools\.ts:2:\d+: .*uncaught error: boom$/), 10_000);
    assert.equal(await liveCallRuns(), true);
  });

  const failing = {
    "a step's expectation": scenarioOf(),
    "the expected effects": `${scenarioOf("")}expect: { effects: [{ tool: greet }] }\n`,
    "a step that pastes its result": `${scenarioOf("as: first")}      - { call: greet, args: { name: "\${first}" } }\n`,
  };
  for (const [what, scenario] of Object.entries(failing)) {
    it(`says what a tool threw when ${what} fails`, async () => {
      const tools = moduleWith({ invoke: 'throw new Error("no API key");' });
      const { replay } = await open({ ...PROJECT, "tools.ts": tools, "a.scenario.yaml": scenario });
      assert.match((await replay()).failures[0].message, /no API key/);
    });
  }

  for (const played of [true, false]) {
    it(`shows a broken configuration in a subfolder, ${played ? "after" : "before"} a scenario has used it`, async () => {
      const { seen, save, replay } = await open({
        "gatehouse.yaml": DEMO,
        "sub/gatehouse.yaml": DEMO,
        "sub/a.scenario.yaml": "version: 1\nturns: [{ steps: [{ call: get_my_profile }] }]\n",
      });
      if (played) await replay("sub/a.scenario.yaml");
      await save("sub/gatehouse.yaml", BROKEN);
      assert.match(String(seen.banner), /^sub.gatehouse\.yaml:2:1: Unknown key/);
      assert.equal(seen.verdictLists, 0);

      await save("gatehouse.yaml", `${DEMO}rules: []\n`);
      assert.match(seen.banner, /^sub/);
      assert.equal(seen.verdictLists, 1);

      await save("sub/gatehouse.yaml", DEMO);
      assert.equal(seen.banner, null);
    });
  }

  it("drops the banner when a subfolder's broken configuration is deleted", async () => {
    const { seen, folder, save, changed } = await open({ "gatehouse.yaml": DEMO });
    await save("sub/gatehouse.yaml", BROKEN);
    assert.ok(seen.banner);
    rmSync(join(folder, "sub/gatehouse.yaml"));
    await changed("sub/gatehouse.yaml");
    assert.equal(seen.banner, null);
  });

  for (const [fallback, above] of Object.entries({ "the demo": {}, "one above": { "gatehouse.yaml": DEMO } })) {
    it(`keeps a configuration that is renamed away in place of ${fallback}, and says so`, async () => {
      const { seen, folder, changed, liveCallRuns } = await open(
        { ...above, "app/gatehouse.yaml": configOf("tools.ts"), "app/tools.ts": moduleWith() },
        { workspace: "app" },
      );
      renameSync(join(folder, "app/gatehouse.yaml"), join(folder, "app/away"));
      await changed("app/gatehouse.yaml");
      assert.match(String(seen.banner), /gatehouse\.yaml is gone.*\nThe last good/);
      assert.equal(seen.verdictLists, 0);
      assert.equal(await liveCallRuns(), true);

      renameSync(join(folder, "app/away"), join(folder, "app/gatehouse.yml"));
      await changed("app/gatehouse.yaml");
      assert.equal(seen.banner, null);
    });
  }
});
