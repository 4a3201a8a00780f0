import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { stringify } from "yaml";
import { TRANSPORTS, textOf } from "../mcp/clients.js";
import { tool, workspace } from "../mcp/workspace.js";
import { startSandbox } from "../support/sandbox-process.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";

const CALLS = 4;
/** Its tool writes to stderr at each call. */
const noisy = () => workspace({ own: { tools: [tool("talk", { does: "leak", variable: "NO_SUCH_VARIABLE" })] } });
const hangUp = (stream) => once(stream.destroy(), "close");

describe("when the reader of stderr goes away", () => {
  for (const [transport, connect] of Object.entries(TRANSPORTS)) {
    it(`the gate serves on over ${transport}`, async () => {
      const client = await connect(noisy(), ["--mode", "audit-only"]);
      await hangUp(client.gate.child.stderr);
      const ended = client.gate.exited.then(([code]) => ({ error: { message: `The gate ended with ${code}.` } }));
      for (let count = 0; count < CALLS; count++)
        assert.match(textOf(await Promise.race([client.call("talk"), ended])), /^The key is/);
    });
  }

  it("the editor's sandbox serves on", async () => {
    const { cwd } = noisy();
    writeFiles(cwd, { "talk.scenario.yaml": stringify({ version: 1, turns: [{ steps: [{ call: "talk" }] }] }) });
    const sandbox = await startSandbox(cwd, undefined, tempFolder(), { silent: true });
    try {
      await Promise.all([hangUp(sandbox.child.stderr), hangUp(sandbox.child.stdout)]);
      for (let count = 0; count < CALLS; count++)
        assert.deepEqual((await sandbox.request("replay", { file: join(cwd, "talk.scenario.yaml") })).failures, []);
    } finally {
      if (sandbox.child.connected) sandbox.close();
    }
  });
});
