import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { posixCommand, powershellCommand } from "../../../sandbox/agents/connect/command.js";
import { readCommand } from "../../../sandbox/agents/connect/read-command.js";
import { tempFolder } from "../../support/temp-folder.js";

const AWKWARD = 'Ann\'s ‘own’ "tools" $HOME ${PATH} `id` & co/gatehouse.cjs';
const HOOK = { agent: "codex", event: "PreToolUse", mode: "enforce", isBeforeTool: true };

/** Runs a hook's command as an agent does, with `code` as the script. With none, the script is gone. */
function run(code, { node = process.execPath, ...hook } = {}) {
  const script = join(tempFolder(code === undefined ? {} : { [AWKWARD]: code }), AWKWARD);
  const command = posixCommand({ ...HOOK, ...hook, launch: { node, script, env: { MARK: "it's $1" } } });
  return spawnSync("/bin/sh", ["-c", command], { input: "the event", encoding: "utf8" });
}

describe("a hook's command", () => {
  const faults = [[undefined], ["process.exit(1)"], ['process.kill(process.pid, "SIGKILL")'], ["", "/gone/node"]];

  it("starts a script at any path, with its variables, arguments and input", () => {
    const { status, stdout, stderr } = run(
      'console.log(process.env.MARK, ...process.argv.slice(2), require("fs").readFileSync(0, "utf8"))',
    );
    assert.deepEqual([status, stdout, stderr], [0, "it's $1 hook codex PreToolUse the event\n", ""]);
  });

  it("stops the tool and says why, when the script or Node is gone or crashes", () => {
    for (const [code, node] of faults) {
      const { status, stderr } = run(code, { node });
      assert.equal(status, 2);
      assert.match(stderr, /run gatehouse connect codex again/);
    }
  });

  it("gives Copilot CLI one answer on stdout: the hook's if there is one, else its own", () => {
    const answer = (code) => JSON.parse(run(code, { agent: "copilot" }).stdout).permissionDecisionReason;
    assert.match(answer(undefined), /run gatehouse connect copilot again/);
    assert.equal(answer('console.log(\'{"permissionDecisionReason": "no"}\'); process.exitCode = 2'), "no");
  });

  it("costs no message and no result when it fails after a tool", () => {
    assert.equal(run(undefined, { event: "PostToolUse", isBeforeTool: false }).status, 1);
  });

  it("stops nothing under audit-only, whatever goes wrong", () => {
    for (const [code, node] of [...faults, ["process.exit(2)"]])
      assert.equal(run(code, { node, mode: "audit-only" }).status, 0);
  });

  it("is read back to its paths and mode, and names no variable that an agent would expand", () => {
    const path = fc.string({ unit: fc.constantFrom(..."a /\\'‘’\"${}()+|;&\n".split("")), minLength: 1 });
    const hooks = fc.record({
      agent: fc.constantFrom("gemini", "copilot"),
      mode: fc.constantFrom("enforce", "audit-only"),
      isBeforeTool: fc.boolean(),
      launch: fc.record({ node: path, script: path, env: fc.constantFrom({}, { ELECTRON_RUN_AS_NODE: "1" }) }),
    });
    const property = fc.property(hooks, fc.constantFrom(posixCommand, powershellCommand), (hook, write) => {
      const command = write({ ...HOOK, ...hook });
      const { node, script } = hook.launch;
      assert.deepEqual(readCommand(command, hook.agent), { mode: hook.mode, node, script });
      assert.equal(readCommand(command, "claude"), undefined);
      if (hook.agent === "gemini") assert.doesNotMatch(command, /\$[\w{]/);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
