import assert from "node:assert/strict";
import { type Editor, openEditor } from "../support/editor.js";
import { replayFromWelcome } from "./calls-panel.js";

describe("a sandbox that crashes", () => {
  let editor: Editor;
  before(async () => (editor = await openEditor()));
  after(() => editor?.close());

  it("says so in the panel, and restarts in one click", async () => {
    const calls = await editor.callsInSideBar();
    await replayFromWelcome(calls);
    const first = await editor.sandboxPid();
    process.kill(first, "SIGKILL");

    const banner = calls.getByRole("alert").filter({ hasText: "crashed" });
    await banner.getByRole("button", { name: "Restart" }).click();
    await banner.waitFor({ state: "detached" });
    assert.notEqual(await editor.sandboxPid(), first);
  });
});
