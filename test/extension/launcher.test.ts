import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { installLauncher } from "../../extension/agents/launcher.js";
import { tempFolder } from "../support/temp-folder.js";

describe("the command that the editor's hooks run", () => {
  const { env } = process;
  beforeEach(() => (process.env = { ...env, XDG_STATE_HOME: tempFolder() }));
  afterEach(() => (process.env = env));

  const extension = (version: string) =>
    tempFolder({
      "dist/gatehouse.cjs": 'require("./cli-part.cjs");',
      "dist/cli-part.cjs": `process.stdout.write("${version}");`,
      "sandbox/presets/gatehouse.yaml": "",
      "sandbox/demo/gatehouse.yaml": "",
    });
  const run = ({ node, script }) => execFileSync(node, [script], { encoding: "utf8" });

  it("outlasts the extension's folder, and keeps its path through updates", async () => {
    const folder = extension("first");
    const launch = await installLauncher(folder);
    rmSync(folder, { recursive: true });
    assert.equal(run(launch), "first");

    for (const version of ["second", "third"]) assert.deepEqual(await installLauncher(extension(version)), launch);
    assert.equal(run(launch), "third");
    assert.equal(readdirSync(dirname(launch.script)).filter((name) => name.startsWith("copy-")).length, 2);
  });

  it("can be installed by several windows at once", async () => {
    const folder = extension("same");
    const launches = await Promise.all([1, 2, 3].map(() => installLauncher(folder)));
    assert.deepEqual(launches.map(run), ["same", "same", "same"]);
  });
});
