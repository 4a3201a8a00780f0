import assert from "node:assert/strict";
import type { FrameLocator } from "playwright-core";
import { type Editor, openEditor } from "../support/editor.js";
import { webviewOver } from "../support/webview.js";
import { openDetail, recordFromCommandLine, replayFromWelcome, rowFor } from "./calls-panel.js";

describe("the installed extension with no folder open, after a click on Replay", () => {
  let editor: Editor;
  let calls: FrameLocator;

  before(async () => {
    // Tall, because the list draws only the rows that are in view.
    editor = await openEditor({ viewport: { width: 1400, height: 1400 } });
    calls = await editor.callsInSideBar();
    await replayFromWelcome(calls);
  });
  after(() => editor?.close());

  it("shows the text as allowed, with its origins", async () => {
    const row = await rowFor(calls, "send_sms").innerText();
    assert.match(row, /ALLOW/);
    assert.match(row, /to\s+records/);
    assert.match(row, /body\s+named_source/);
  });

  it("shows the gist as blocked, with its origins", async () => {
    const row = await rowFor(calls, "github_create_gist").innerText();
    assert.match(row, /BLOCK/);
    assert.match(row, /filename\s+untrusted_tool/);
  });

  for (const tool of ["send_sms", "github_create_gist"]) {
    it(`shows the intent hash that the command line gives for ${tool}`, async () => {
      const hash = recordFromCommandLine(tool).intentHash!;
      const detail = await openDetail(calls, tool);
      assert.equal(await detail.getByTestId("intent-hash").textContent(), hash);
      assert.match(await rowFor(calls, tool).innerText(), new RegExp(hash.replace("sha256:", "").slice(0, 6)));
    });
  }

  it("shows both reasons in the gist's one denial", async () => {
    const detail = await openDetail(calls, "github_create_gist");
    await detail.locator("summary", { hasText: /^\s*Denial/ }).click();
    await detail.getByTestId("denial-json").waitFor();
    const denial = JSON.parse(await detail.getByTestId("denial-json").innerText());
    assert.deepEqual(
      new Set(denial.reasons.map(({ code }) => code)),
      new Set(["missing_attestation", "untrusted_origin"]),
    );
  });

  it("shows the same calls in an editor tab", async () => {
    const tab = await editor.callsInTab();
    assert.equal(await rowFor(tab, "send_sms").getAttribute("data-verdict"), "ALLOW");
    assert.equal(await rowFor(tab, "github_create_gist").getAttribute("data-verdict"), "BLOCK");
  });

  it("says in the panel that the sandbox has crashed, and restarts it in one click", async () => {
    const first = await editor.sandboxPid();
    process.kill(first, "SIGKILL");

    const banner = calls.getByRole("alert").filter({ hasText: "crashed" });
    await banner.getByRole("button", { name: "Restart" }).click();
    await banner.waitFor({ state: "detached" });
    assert.notEqual(await editor.sandboxPid(), first);
  });

  it("has the README on the extension's page, with no picture that cannot load", async () => {
    await editor.runCommand("View: Close All Editors");
    await editor.runCommand("Extensions: Show Installed Extensions");
    await editor.page.locator(".extension-list-item", { hasText: "Gatehouse" }).first().click();
    const page = await webviewOver(editor.page.locator(".editor-group-container.active"));
    await page.getByText("Get Started with Gatehouse").first().waitFor();
    assert.equal(await page.locator("img:not([src^='https:'])").count(), 0);
  });
});
