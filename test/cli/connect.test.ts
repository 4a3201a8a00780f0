import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { connectedAgents } from "../../sandbox/agents/connect/connected.js";
import { useEmptyHome } from "../agents/connect/support.js";
import { GATEHOUSE, gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

describe("gatehouse connect", () => {
  useEmptyHome();

  it("connects the project from a folder inside it, says what it did, and takes it back", () => {
    const project = join(tempFolder({ "my shop/.git/HEAD": "", "my shop/src/main.js": "" }), "my shop");
    const run = (...flags) => gatehouse(["connect", "codex", ...flags], { cwd: join(project, "src") }).stdout;
    assert.match(run(), /^Created .*my shop\/\.codex\/hooks\.json, with hooks for PreToolUse[^]*trust the hooks/);
    assert.match(run(), /nothing changed/);
    assert.match(run("--mode", "audit-only"), /^Updated [^]*Nothing is enforced/);
    const file = join(project, ".codex/hooks.json");
    assert.deepEqual(connectedAgents(project), [
      { agent: "codex", file, mode: "audit-only", script: GATEHOUSE, isStale: false },
    ]);
    assert.match(run("--remove"), /^Removed .*hooks\.json, which held only/);
    assert.deepEqual(readdirSync(project), [".git", "src"]);
    assert.match(run("--remove"), /nothing changed/);
  });

  it("exits with 2 on settings that do not parse, and on an agent that it does not know", () => {
    const cwd = tempFolder({ ".gemini/settings.json": "{\n  theme: 1\n}" });
    const [broken, unknown] = ["gemini", "clod"].map((agent) => gatehouse(["connect", agent], { cwd }));
    assert.deepEqual([broken.status, unknown.status], [2, 2]);
    assert.match(broken.stderr, /^\.gemini\/settings\.json:2:3: This is not JSON/);
    assert.match(unknown.stderr, /claude, codex, copilot, gemini, vscode/);
  });
});
