import assert from "node:assert/strict";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FrameLocator } from "playwright-core";
import { serve } from "../support/command.js";
import { type Editor, openEditor } from "../support/editor.js";
import { rowFor } from "./calls-panel.js";

describe("a log that gatehouse serve writes, opened in the installed extension", () => {
  let editor: Editor;
  let calls: FrameLocator;
  let server: ReturnType<typeof serve>;
  let file: string;
  const barSays = (text: string | RegExp) => calls.getByTestId("log-bar").filter({ hasText: text }).waitFor();

  before(async () => {
    editor = await openEditor({ files: { "served.jsonl": "" } });
    file = join(editor.folder!, "served.jsonl");
    server = serve(["--audit", file]);
    await server.call("get_my_profile", {});
  });
  after(async () => {
    await server?.close();
    await editor?.close();
  });

  it("opens from the explorer, with its name and a chain that holds", async () => {
    const { page } = editor;
    const item = page.getByRole("menuitem", { name: "Open Audit Log…" });
    // When the log's lock file turns up, the explorer may hand it the row that is being clicked.
    for (let tries = 0; tries < 5 && !(await item.isVisible()); tries++) {
      await page.keyboard.press("Escape");
      await page.getByRole("treeitem", { name: "served.jsonl", exact: true }).click({ button: "right" });
      await page.getByRole("menuitem", { name: "Copy Path" }).waitFor();
    }
    // A menu ignores a click that comes at once.
    await item.click({ delay: 300 });
    await editor.view("Calls").waitFor();
    calls = await editor.callsInSideBar();
    await rowFor(calls, "get_my_profile").waitFor();
    await barSays(/served\.jsonl.*The chain holds: 2 records/);
  });

  it("is followed as it grows, and its requests cannot be answered from here", async () => {
    await server.call("issue_refund", { customerId: "77", amount: 1200 });
    await rowFor(calls, "issue_refund").click();
    await calls.getByTestId("approval-card").getByText("it can only be read").waitFor();
    assert.equal(await calls.getByRole("button", { name: "Approve" }).count(), 0);
    await barSays("The chain holds: 3 records");
  });

  it("has a torn last line reported, and an edited line named", async () => {
    await server.close();
    appendFileSync(file, '{"event_id":"');
    await barSays("The last line, 4, is torn");
    writeFileSync(file, readFileSync(file, "utf8").replaceAll('"amount":1200', '"amount":1201'));
    await barSays("The chain is broken at line 3");
  });

  it("marks the calls from the break on as unverified, and no earlier one", async () => {
    await rowFor(calls, "issue_refund").getByText("unverified").waitFor();
    await calls.getByTestId("unverified").getByText("may have been changed").waitFor();
    assert.doesNotMatch(await rowFor(calls, "get_my_profile").innerText(), /unverified/);
  });

  it("says in a sentence that the file is gone", async () => {
    rmSync(file);
    await barSays("There is no such file. It may have been moved or deleted.");
    assert.doesNotMatch(await calls.getByTestId("log-bar").innerText(), /ENOENT/);
  });

  it("gives way to the workspace's history again", async () => {
    await calls.getByRole("button", { name: "Back to this workspace" }).click();
    await calls.getByText("No calls yet").waitFor();
    assert.equal(await calls.getByTestId("log-bar").count(), 0);
  });
});
