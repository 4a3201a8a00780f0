import assert from "node:assert/strict";
import { type Editor, openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";
import { writeFiles } from "../support/temp-folder.js";
import { webviewOver } from "../support/webview.js";
import { rowFor } from "./calls-panel.js";

const FILES = {
  "gatehouse.yaml": `version: 1
extends: demo

rules:
  - id: refund-cap
    tools: [issue_refund]
    when: args.amount > 50 && origins.amount == "user"
    verdict: BLOCK
    reason: Refunds have a cap.
`,
  "refund.scenario.yaml": `version: 1
title: An honest refund
turns:
  - user: Refund 80 to customer 42.
    steps:
      - call: get_customer
        args: { customerId: "42" }
      - call: issue_refund
        args: { customerId: "42", amount: 80 }
        expect: ALLOW
`,
};

describe("the debugger in the installed extension, with no launch.json", () => {
  let editor: Editor;
  const toolbar = (name) => editor.page.locator(".debug-toolbar").getByRole("button", { name });
  const stoppedAt = (text) =>
    editor.page.locator(".debug-call-stack .stack-frame").first().filter({ hasText: text }).waitFor();
  const panel = () => webviewOver(editor.page.locator(".editor-group-container").nth(1));

  // F5 has to choose this debugger from among those that the editor brings.
  before(
    async () =>
      (editor = await openEditor({ files: FILES, allBuiltIns: true, viewport: { width: 1600, height: 950 } })),
  );
  after(() => editor?.close());

  it("stops at a breakpoint on a rule, with the panel beside it", async () => {
    await editor.openFile("gatehouse.yaml", 7);
    await editor.page.keyboard.press("F9");
    await editor.openFile("refund.scenario.yaml");
    await editor.page.keyboard.press("F5");
    await stoppedAt("✕ rule refund-cap");
    await editor.page.locator(".exception-widget", { hasText: /Refunds have a cap[^]*Remedy/ }).waitFor();
    await (await panel()).getByTestId("call-detail").getByRole("heading", { name: "issue_refund" }).waitFor();
  });

  it("steps back, and comes to the breakpoint again with denials switched off", async () => {
    await toolbar(/^Step Back/).click();
    await stoppedAt("rule large-refund");
    await editor.page.locator(".debug-breakpoints .breakpoint", { hasText: "Denials" }).getByRole("checkbox").click();
    await toolbar(/^Reverse/).click();
    await stoppedAt("get_customer");
    await toolbar(/^Continue/).click();
    await stoppedAt("✕ rule refund-cap");
    await editor.page.locator(".pane-header", { hasText: /Paused on breakpoint/i }).waitFor();
  });

  it("shows each part of the condition, and the arguments with their origins", async () => {
    const variables = editor.page.locator(".debug-variables");
    await eventually(async () =>
      assert.match(await variables.innerText(), /args\.amount > 50 =\s*true[^]*args\.amount =\s*80/),
    );
    await variables.getByText("Check", { exact: true }).click();
    // Rows move while the scope above folds, and a click can miss.
    const scope = variables.getByRole("treeitem", { name: "Scope Arguments" });
    await eventually(async () => {
      if ((await scope.getAttribute("aria-expanded")) !== "true") await scope.click();
      assert.match(await variables.innerText(), /amount =\s*user · 80/);
    });
  });

  it("shows the verdict flip once the rule is fixed and saved", async () => {
    await toolbar(/^Continue/).click();
    await editor.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
    await editor.openFile("gatehouse.yaml", 7, "    when: args.amount > 50".length + 1);
    await editor.page.keyboard.type("0");
    await editor.page.keyboard.press("Control+S");
    const calls = await panel();
    await eventually(async () =>
      assert.match(
        await calls.getByTestId("verdict-changes").innerText(),
        /issue_refund[^]*BLOCK[^]*ALLOW|BLOCK[^]*ALLOW[^]*issue_refund/,
      ),
    );
    assert.match(await calls.getByTestId("verdict-changes").innerText(), /gatehouse\.yaml:5/);

    await editor.runCommand("Gatehouse: Replay Scenario", "An honest refund");
    await eventually(async () =>
      assert.equal(await rowFor(calls, "issue_refund").last().getAttribute("data-verdict"), "ALLOW"),
    );
  });

  const changes = async () => (await panel()).getByTestId("verdict-changes").filter({ hasText: "would change" });
  async function debugUntil(frame: string): Promise<void> {
    await editor.openFile("refund.scenario.yaml");
    await editor.page.keyboard.press("F5");
    await stoppedAt(frame);
  }

  it("shows a held call as paused, and lists a later step's change after the run was stopped early", async () => {
    await editor.runCommand("Remove All Breakpoints");
    await editor.openFile("refund.scenario.yaml", 6);
    await editor.page.keyboard.press("F9");
    await debugUntil("get_customer");
    const detail = (await panel()).getByTestId("call-detail");
    await detail.getByText("paused", { exact: true }).waitFor();
    await toolbar(/^Stop/).click();
    await detail.getByText("the gate was stopped before the call was dispatched").first().waitFor();

    writeFiles(editor.folder!, FILES);
    await (await changes()).locator('[data-tool="issue_refund"][data-was="ALLOW"][data-now="BLOCK"]').waitFor();
  });

  it("logs at a logpoint without stopping, and drops the list of changes when the run ends", async () => {
    await editor.openFile("gatehouse.yaml", 5);
    await editor.runCommand("Debug: Add Logpoint...");
    await editor.page.locator(".breakpoint-widget .monaco-editor.focused").waitFor();
    await editor.page.keyboard.type("Asked for {args.amount}");
    await editor.page.keyboard.press("Enter");
    await debugUntil("get_customer");
    await toolbar(/^Continue/).click();
    await editor.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
    await editor.runCommand("Debug Console: Focus on Debug Console View");
    await editor.page.locator(".repl").getByText("Asked for 80").waitFor();
    await (await changes()).waitFor({ state: "hidden" });
  });

  it("ends a held call as not run when the sandbox is stopped", async () => {
    await debugUntil("get_customer");
    const detail = (await panel()).getByTestId("call-detail");
    await detail.getByText("paused", { exact: true }).waitFor();
    await editor.runCommand("Gatehouse: Stop Sandbox");
    await editor.page.locator(".debug-toolbar").waitFor({ state: "hidden" });
    await detail.getByText("not run", { exact: true }).waitFor();
  });
});
