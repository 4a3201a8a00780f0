import assert from "node:assert/strict";
import { join } from "node:path";
import { AS_WRITTEN } from "../../sandbox/workshop/lesson.js";
import { eventually } from "../support/eventually.js";
import { startSandbox } from "../support/sandbox-process.js";
import { tempFolder } from "../support/temp-folder.js";

describe("the extension's sandbox", () => {
  it("reports no configuration for a lesson, since the workshop plays again at each report", async () => {
    const folder = tempFolder({
      "gatehouse.yaml": "version: 1\nextends: demo\nservers:\n  gone: { command: no-such-program }\n",
      "a.scenario.yaml": "version: 1\nturns:\n  - steps: [{ call: get_my_profile }]\n",
    });
    const states = [];
    const sandbox = await startSandbox(folder, (events) =>
      events.on("config", ({ servers }) => states.push(servers[0].state)),
    );
    try {
      await eventually(() => assert.equal(states.at(-1), "failed"));
      const before = states.length;
      await sandbox.request("lesson", { file: join(folder, "a.scenario.yaml"), setup: AS_WRITTEN });
      assert.equal(states.length, before);
    } finally {
      sandbox.close();
    }
  });
});
