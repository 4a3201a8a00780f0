import assert from "node:assert/strict";
import { join } from "node:path";
import { loadConfig } from "../../../sandbox/config/config.js";
import { launchOf } from "../../../sandbox/mcp/upstream/launch.js";
import { endWindowsTree } from "../../../sandbox/mcp/upstream/process-tree.js";
import { tempFolder } from "../../support/temp-folder.js";

function envOf(entry, inherited, platform) {
  const config = `version: 1\nservers:\n  own: { command: server, ${entry} }\n`;
  const folder = tempFolder({ "gatehouse.yaml": config, ".env": "temp=from-file\n" });
  return launchOf(loadConfig(join(folder, "gatehouse.yaml")).servers[0], inherited, platform).how.env;
}

describe("a server's environment", () => {
  it("lacks a variable that is null in env, whether inherited or in the file", () => {
    const entry = 'envFile: .env, env: { PROXY: null, temp: ~, EMPTY: "" }';
    assert.deepEqual(envOf(entry, { PROXY: "on", KEPT: "yes" }, "linux"), { KEPT: "yes", EMPTY: "" });
  });

  it("has one spelling of each name on Windows, with the value that was given last", () => {
    const entry = 'envFile: .env, env: { Path: "tools;${env:path}", proxy: null }';
    const inherited = { PATH: "system", TEMP: "inherited", PROXY: "on" };
    assert.deepEqual(envOf(entry, inherited, "win32"), { Path: "tools;system", temp: "from-file" });
  });

  it("lacks the gate's own secrets on Windows, however they are spelled", () => {
    assert.deepEqual(envOf("", { Gatehouse_Token: "secret", gatehouse_host_key: "secret" }, "win32"), {});
  });

  it("keeps two spellings apart elsewhere", () => {
    assert.deepEqual(envOf("env: { Path: own }", { PATH: "system" }, "linux"), { PATH: "system", Path: "own" });
  });
});

describe("ending a process tree on Windows", () => {
  function stepsFor(state, status) {
    const steps = [];
    const child = { pid: 42, exitCode: null, signalCode: null, kill: () => steps.push("kill"), ...state };
    endWindowsTree(child, (program, args) => steps.push([program, ...args].join(" ")) && { status }, "D:\\Win");
    return steps;
  }
  const TASKKILL = "D:\\Win\\System32\\taskkill.exe /pid 42 /t /f";

  it("runs the system's own taskkill on the whole tree", () => assert.deepEqual(stepsFor({}, 0), [TASKKILL]));

  it("ends at least the root if taskkill fails or cannot be run", () => {
    for (const status of [1, null]) assert.deepEqual(stepsFor({}, status), [TASKKILL, "kill"]);
  });

  it("leaves alone the id of a process that has ended", () => {
    for (const state of [{ exitCode: 0 }, { signalCode: "SIGTERM" }]) assert.deepEqual(stepsFor(state, 0), []);
  });
});
