import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Editor, openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";
import { writeFiles } from "../support/temp-folder.js";

const scenario = (title: string) => `version: 1
title: ${title}
turns:
  - user: Look up customer 42.
    steps: [{ call: get_customer, args: { customerId: "42" }, expect: ALLOW }]
`;

describe("the Scenarios tree", () => {
  let editor: Editor;
  const row = (title: string) => editor.view("Scenarios").getByRole("treeitem").filter({ hasText: title });

  before(async () => {
    editor = await openEditor({ files: { "drafts/own.scenario.yaml": scenario("A look-up") } });
    await editor.openSideBar();
    await row("A look-up").waitFor();
  });
  after(() => editor?.close());

  it("keeps a scenario's tick through a reload, until its configuration changes", async () => {
    await editor.runCommand("Gatehouse: Replay Scenario", "A look-up");
    await row("A look-up").locator(".codicon-pass").waitFor();
    await editor.reload();
    await editor.openSideBar();
    await editor.sandboxIsRunning();
    await row("A look-up").locator(".codicon-pass").waitFor();
    // The new window may not be watching files yet.
    await eventually(async () => {
      writeFiles(editor.folder!, { "gatehouse.yaml": "version: 1\nextends: demo\n" });
      await row("A look-up").locator(".codicon-beaker").waitFor({ timeout: 2000 });
    });
  });

  it("drops a scenario's tick once its file has changed", async () => {
    await editor.runCommand("Gatehouse: Replay Scenario", "A look-up");
    await row("A look-up").locator(".codicon-pass").waitFor();
    writeFiles(editor.folder!, { "drafts/own.scenario.yaml": scenario("An edited look-up") });
    await row("An edited look-up").locator(".codicon-beaker").waitFor();
  });

  it("follows a folder that is moved out, moved back and deleted", async () => {
    const [inside, outside] = [join(editor.folder!, "drafts"), join(editor.folder!, "..", "drafts")];
    renameSync(inside, outside);
    await row("look-up").waitFor({ state: "detached" });
    renameSync(outside, inside);
    await row("look-up").waitFor();
    rmSync(inside, { recursive: true });
    await row("look-up").waitFor({ state: "detached" });
  });
});
