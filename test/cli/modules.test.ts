import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { KINDS, NEVER_SETTLES, configOf, folderWithZod, moduleWith, scenarioOf } from "../runtime/module-samples.js";
import { GATEHOUSE, gatehouse, serve } from "../support/command.js";
import { eventually } from "../support/eventually.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";

const projectWith = (code) =>
  tempFolder({
    "gatehouse.yaml": configOf("tools.ts"),
    "tools.ts": moduleWith(code),
    "a.scenario.yaml": scenarioOf(),
  });

describe("a command with modules", () => {
  const children = [];
  afterEach(() => children.splice(0).forEach((child) => child.kill()));

  function start(args, cwd) {
    const child = spawn(process.execPath, [GATEHOUSE, ...args], { cwd });
    children.push(child);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    return {
      ended: once(child, "close").then(([status]) => ({ status, output })),
      prints: async (expected, { after = {} } = {}) => {
        output = "";
        writeFiles(cwd, after);
        await eventually(() => assert.match(output, new RegExp(`${expected.source}[^]*Watching`)), 15_000);
      },
    };
  }

  it("plays again under --watch with each kind of file as it was saved", async () => {
    const cwd = folderWithZod();
    const kinds = Object.values(KINDS);
    for (const [index, { module, files }] of kinds.entries())
      writeFiles(`${cwd}/${index}`, {
        ...files("{}"),
        "gatehouse.yaml": configOf(module),
        "a.scenario.yaml": scenarioOf(),
      });
    const { prints } = start(["replay", "--watch", "."], cwd);
    await prints(new RegExp(`${kinds.length} of`));
    for (const [index, { files, edited }] of kinds.entries()) {
      const after = { [`${index}/${edited}`]: files('{ "name": ["user"] }')[edited] };
      await prints(new RegExp(`\\n${kinds.length - index - 1} of`), { after });
    }
  }).timeout(60_000);

  it("plays again under --watch when a missing import is made, in a new folder", async () => {
    const { prints } = start(["replay", "--watch"], projectWith({ top: 'import "./lib/deep/words";' }));
    await prints(/Cannot find module/);
    await prints(/All is as the scenario expects/, { after: { "lib/deep/words.ts": "" } });
    await prints(/cannot be loaded: no/, { after: { "lib/deep/words.ts": 'throw new Error("no");' } });
  });

  it("ends with an error if one never finishes loading", async () => {
    const cwd = projectWith({ top: NEVER_SETTLES });
    const results = await Promise.all(["check", "replay", "serve"].map((command) => start([command], cwd).ended));
    for (const { status, output } of results) {
      assert.match(output, /^tools\.ts:1:1: .*after 10 seconds.*top-level await/);
      assert.equal(status, 2);
    }
  }).timeout(40_000);

  const REJECTS = 'Promise.reject(new Error("boom"));';

  it("fails the scenario for an uncaught error, and still reports", () => {
    const { status, stdout } = gatehouse(["replay", "--json"], { cwd: projectWith({ invoke: REJECTS }) });
    const [{ passed, failures }] = JSON.parse(stdout).scenarios;
    assert.deepEqual([status, passed, failures[0].line], [1, false, 5]);
    assert.match(failures[0].message, /uncaught error: boom/);
  });

  it("does not pass a check with an uncaught error", () => {
    const { status, stderr } = gatehouse(["check"], { cwd: projectWith({ top: REJECTS }) });
    assert.match(stderr, /^tools\.ts:2:\d+: The module has an uncaught error: boom\n$/);
    assert.equal(status, 1);
  });

  it("goes on serving after an uncaught error", async () => {
    const server = serve([], { cwd: projectWith({ invoke: REJECTS }) });
    children.push(server.child);
    await server.call("greet", { name: "Eve" });
    await eventually(() => assert.match(server.stderr, /boom/));
    assert.equal((await server.call("greet", { name: "Eve" })).result.content[0].text, "Hello");
  });
});
