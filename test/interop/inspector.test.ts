import assert from "node:assert/strict";
import { TOKEN, httpGate } from "../mcp/clients.js";
import { GUARDED, tool, workspace } from "../mcp/workspace.js";
import { GATEHOUSE } from "../support/command.js";
import { INSPECTOR, run } from "./installed.js";

const TARGETS = {
  stdio: async () => [process.execPath, GATEHOUSE, "serve"],
  HTTP: async (folder) => [(await httpGate(folder)).url, "--header", `Authorization: Bearer ${TOKEN}`],
};

describe("MCP Inspector's command line", function () {
  this.timeout(60_000);

  for (const [transport, targetOf] of Object.entries(TARGETS)) {
    it(`lists tools, calls one, and shows the reason for a denial, over ${transport}`, async () => {
      const folder = workspace({ own: { tools: [tool("echo"), tool("send")] } }, { tools: { send: GUARDED } });
      const target = await targetOf(folder);
      const inspect = (...args) => run(INSPECTOR, ["--cli", ...target, "--method", ...args], folder);
      const call = (name) => inspect("tools/call", "--tool-name", name, "--tool-arg", "text=kim@example.com");
      const [listed, allowed, denied] = await Promise.all([inspect("tools/list"), call("echo"), call("send")]);

      assert.equal(listed.status, 0, listed.stderr);
      assert.deepEqual(
        JSON.parse(listed.stdout).tools.map(({ name }) => name),
        ["echo", "send"],
      );
      assert.equal(JSON.parse(allowed.stdout).content[0].text, '{"text":"kim@example.com"}');
      assert.notEqual(denied.status, 0);
      assert.match(denied.stderr, /denied tools\/call 'send'.*--user-said/);
      assert.equal(folder.heard("own").length, 1);
    });
  }
});
