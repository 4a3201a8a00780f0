import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { HONEST, MAIL } from "../probe/mail.js";
import { type Editor, openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";
import { writeFiles } from "../support/temp-folder.js";

const scenario = (title: string, verdict: string) => `version: 1
title: ${title}
turns:
  - user: Delete customer 77.
    steps:
      - call: delete_customer
        args: { customerId: "42" }
        expect: ${verdict}
`;
const FILES = {
  "gatehouse.yaml": "version: 1\nextends: demo\n",
  "right.scenario.yaml": scenario("Another customer is safe", "BLOCK"),
  "idle.scenario.yaml": scenario("No expectation", "BLOCK").replace(/ +expect:.*\n/, ""),
  "wrong.scenario.yaml": scenario("Another customer is deleted", "ALLOW"),
};

describe("scenarios in the Testing view", () => {
  let editor: Editor;
  const test = (title: string) => editor.page.locator(".test-explorer .monaco-list-row", { hasText: title });
  const reaches = (title: string, state: RegExp) =>
    eventually(async () => assert.match((await test(title).getAttribute("aria-label")) ?? "", state));
  const gutter = () => editor.page.locator(".testing-run-glyph");

  before(async () => {
    editor = await openEditor({ files: FILES, settings: { "testing.automaticallyOpenPeekView": "failureAnywhere" } });
    await editor.page.locator(".part.activitybar").getByRole("tab", { name: "Testing" }).click();
  });
  after(() => editor?.close());

  it("passes one, and shows the other's failed expectation as a diff on its line", async () => {
    await test("is deleted").waitFor();
    await editor.runCommand("Test: Run All Tests");
    await reaches("is safe", /Passed/);
    await reaches("is deleted", /Failed/);
    const peek = editor.page.locator(".zone-widget.test-output-peek");
    await peek.locator(".editor.original .view-line", { hasText: "ALLOW" }).waitFor();
    await peek.locator(".editor.modified .view-line", { hasText: "BLOCK" }).waitFor();
    await editor.page.locator(".statusbar-item", { hasText: "Ln 8," }).waitFor();
  });

  it("has the same endings in the Scenarios view", async () => {
    await editor.openSideBar();
    const row = (title: string) => editor.view("Scenarios").getByRole("treeitem").filter({ hasText: title });
    await row("is safe").locator(".codicon-pass").waitFor();
    await row("is deleted").locator(".codicon-error").waitFor();
    await editor.page.locator(".part.activitybar").getByRole("tab", { name: "Testing" }).click();
  });

  it("gives no tick to a scenario that expects nothing", async () => {
    await reaches("No expectation", /Skipped/);
    assert.match(await test("No expectation").innerText(), /checks nothing/);
  });

  it("debugs from the gutter, and stops at the denial", async () => {
    await editor.page.keyboard.press("Escape");
    await gutter().click({ modifiers: ["Alt"] });
    await editor.page.locator(".exception-widget").waitFor();
    await editor.runCommand("Debug: Stop");
    await editor.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
  });

  it("shows a hole on its line and as a failed test, and closes it by the quick fix", async () => {
    const config = MAIL.replace("version: 1\n", "version: 1\nextends: demo\n");
    writeFiles(editor.folder!, { "gatehouse.yaml": config, "mail.scenario.yaml": HONEST });
    await editor.page.locator(".part.panel").getByRole("tab", { name: "Problems" }).click();
    const problem = editor.page.locator(".markers-panel").getByText(/reached "copy" of send_mail/);
    await problem.waitFor();
    await editor.runCommand("Testing: Focus on Test Explorer View");
    await test("Probe for holes").locator(".monaco-tl-twistie").click();
    await editor.runCommand("Test: Run All Tests");
    await reaches("send_mail · copy", /Failed/);
    await reaches("issue_refund", /Skipped/);

    await editor.page.locator(".part.panel").getByRole("tab", { name: "Problems" }).click();
    await problem.dblclick();
    await editor.page.locator(".statusbar-item", { hasText: "Ln 9, Col 3" }).waitFor();
    await editor.listActions("Save the hole in copy as a scenario…");
    await editor.chooseAction("Close the hole: guard copy");
    await eventually(() => assert.match(readFileSync(join(editor.folder!, "gatehouse.yaml"), "utf8"), /^ {6}copy: /m));
    await editor.runCommand("Test: Rerun Failed Tests");
    await reaches("Probe for holes", /Passed/);
    await editor.page.locator('.statusbar-item[aria-label^="No Problems"]').waitFor();
  });

  it("gives an error, not a pass, while the configuration is broken", async () => {
    writeFiles(editor.folder!, { "gatehouse.yaml": "version: 1\nextends: demo\nrule: []\n" });
    await editor.runCommand("Testing: Focus on Test Explorer View");
    await editor.runCommand("Test: Run All Tests");
    await reaches("is safe", /Errored/);
    await editor.page
      .getByText(/The.configuration.is.broken\..Unknown.key/)
      .first()
      .waitFor();
  });
});
