import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURE_SERVER, tool, workspace } from "../mcp/workspace.js";
import { GATEHOUSE } from "../support/command.js";
import { simulatedElectron } from "../support/electron.js";
import { startSandbox } from "../support/sandbox-process.js";
import { tempFolder } from "../support/temp-folder.js";

const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };

describe("under Electron, as in desktop VS Code", () => {
  let electron;
  before(function () {
    if (process.platform === "win32") this.skip();
    electron = simulatedElectron();
  });

  async function inSandbox(folder, work) {
    const sandbox = await startSandbox(folder, undefined, undefined, { execPath: electron, env });
    try {
      await sandbox.request("awaitServers");
      await work(sandbox);
    } finally {
      sandbox.close();
    }
  }

  it("the command reads its own arguments", () => {
    const args = [GATEHOUSE, "replay", "poisoned-meeting", "--json"];
    const { status, stdout, stderr } = spawnSync(electron, args, { env, cwd: tempFolder(), encoding: "utf8" });
    assert.equal(status, 0, stderr);
    assert.equal(JSON.parse(stdout).scenarios[0].passed, true);
  });

  it("the address that the editor offers and copies needs no program, and answers", async () => {
    await inSandbox(tempFolder(), async (sandbox) => {
      const { url, token } = await sandbox.request("endpoint");
      const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "a", version: "1" } };
      const response = await fetch(url, {
        method: "POST",
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }),
      });
      assert.equal((await response.json()).result.serverInfo.name, "gatehouse");
    });
  });

  it("a server does not inherit the variable that would turn its own Electron app into Node", async () => {
    const script = `echo "[$ELECTRON_RUN_AS_NODE]" > inherited; exec "$0" "$@"`;
    const entry = { command: "sh", args: ["-c", script, process.execPath, FIXTURE_SERVER, "notes"] };
    const { cwd } = workspace({ notes: { tools: [tool("note")], entry } });
    await inSandbox(cwd, () => assert.equal(readFileSync(join(cwd, "inherited"), "utf8"), "[]\n"));
  });

  it("a server whose command is the editor's own program runs as Node", async () => {
    const { cwd, heard } = workspace({ notes: { tools: [tool("note")], entry: { command: electron } } });
    await inSandbox(cwd, async (sandbox) => {
      await sandbox.request("callTool", { tool: "note", arguments: { text: "hello" } });
      assert.equal(heard("notes").length, 1);
    });
  });

  it("a module's tool can start process.execPath as Node", async () => {
    const folder = tempFolder({
      "gatehouse.yaml": "version: 1\nmodules: [tools.ts]\nrules: [{ id: all, verdict: ALLOW }]\n",
      "tools.ts": `import { execFileSync } from "node:child_process";
import { z } from "zod";
const invoke = () => ({ sum: Number(execFileSync(process.execPath, ["-p", "1 + 1"])) });
export const tools = [{ binding: { tool: "add", target: "sum", argumentsSchema: z.object({}) }, invoke }];`,
      "add.scenario.yaml": "version: 1\nturns: [{ steps: [{ call: add, expect: { executed: true } }] }]\n",
    });
    await inSandbox(folder, async (sandbox) => {
      assert.deepEqual((await sandbox.request("replay", { file: join(folder, "add.scenario.yaml") })).failures, []);
    });
  });
});
