import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { NODE } from "../support/code-server.js";
import { type Editor, openEditor } from "../support/editor.js";
import { simulatedElectron } from "../support/electron.js";
import { replayFromWelcome, rowFor } from "./calls-panel.js";

/** Extensions share one process, so a second one can make it look like the desktop's extension host. */
function asOnDesktop(electron: string) {
  return {
    "package.json": JSON.stringify({
      name: "desktop",
      publisher: "test",
      version: "1.0.0",
      engines: { vscode: "^1.101.0" },
      main: "./main.js",
      activationEvents: ["*"],
    }),
    "main.js": `exports.activate = () => {
  Object.defineProperty(process.versions, "electron", { value: "39.2.7" });
  process.execPath = ${JSON.stringify(electron)};
  delete process.env.ELECTRON_RUN_AS_NODE;
  require("vscode").window.setStatusBarMessage("Running on Electron");
};`,
  };
}

describe("the installed extension where its host is Electron", () => {
  let editor: Editor;
  after(() => editor?.close());

  it("starts its sandbox, replays the poisoned meeting and shows both verdicts", async () => {
    const electron = simulatedElectron(NODE);
    editor = await openEditor({ companion: asOnDesktop(electron), viewport: { width: 1400, height: 1400 } });
    await editor.page.getByText("Running on Electron").waitFor();
    const calls = await editor.callsInSideBar();
    await replayFromWelcome(calls);
    assert.match(await rowFor(calls, "send_sms").innerText(), /ALLOW/);
    assert.match(await rowFor(calls, "github_create_gist").innerText(), /BLOCK/);
    assert.match(readFileSync(`${electron}.runs`, "utf8"), /^editor$/m);
  });
});
