import assert from "node:assert/strict";
import type { FrameLocator } from "playwright-core";
import { AuditLog } from "../../sandbox/audit/log.js";
import { type Editor, openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";
import { rowFor } from "./calls-panel.js";
import { replayedRecords } from "./panel/replayed-records.js";
import { REFUND_SCENARIOS } from "./refund-scenarios.js";

describe("calls that need a person, in the installed extension", () => {
  let editor: Editor;
  let calls: FrameLocator;

  async function replay(title: string): Promise<void> {
    await editor.runCommand("Gatehouse: Replay Scenario");
    await editor.pick(title);
  }
  const toast = (text: string | RegExp) => editor.page.locator(".notification-toast", { hasText: text });
  const refunds = () => rowFor(calls, "issue_refund");

  before(async () => (editor = await openEditor({ files: REFUND_SCENARIOS, viewport: { width: 1400, height: 1100 } })));
  after(() => editor?.close());

  it("holds an escalated refund for a click, though the panel was closed, and refunds once", async () => {
    await replay("A large refund");
    await editor.view("Calls").waitFor();
    calls = await editor.callsInSideBar();
    const card = calls.getByTestId("approval-card");
    assert.match(await card.innerText(), /0:[34]\d left[^]*customerId[^]*77[^]*amount[^]*1200[^]*Arguments digest/);
    assert.match(await refunds().innerText(), /waiting/);
    const badge = editor.activityBarIcon.locator(".badge-content");
    await badge.getByText("1").waitFor();
    await editor.callsInTab().then((tab) => tab.getByTestId("approval-card").waitFor());

    await card.getByRole("button", { name: "Approve" }).click();
    await editor
      .view("Scenarios")
      .getByRole("treeitem", { name: /A large refund/ })
      .locator(".codicon-pass, .codicon-testing-passed-icon")
      .waitFor();
    await eventually(async () => assert.match(await refunds().innerText(), /\bran\b[^]*approved/));
    assert.equal(await refunds().count(), 1);
    await badge.waitFor({ state: "hidden" });
  });

  it("reconciles a lost answer", async () => {
    await replay("A lost answer");
    await editor.runCommand("View: Close All Editors");
    await calls.getByTestId("outcome-card").waitFor();
    await editor.callsInTab().then(async (tab) => {
      await rowFor(tab, "issue_refund").last().click();
      await tab.getByTestId("outcome-card").waitFor();
    });
    await calls.getByTestId("outcome-card").getByRole("button", { name: "Reconcile" }).click();
    await calls.getByTestId("call-detail").getByText("the provider did carry the call out").waitFor();
    assert.equal(await calls.getByTestId("outcome-card").count(), 0);
    assert.match(await refunds().last().innerText(), /reconciled: it ran/);
  });

  it("has the history back after a reload, and says that a replay's gate is gone", async () => {
    await replay("A lost answer");
    await calls.getByTestId("outcome-card").waitFor();
    await editor.reload();
    calls = await editor.callsInSideBar();
    await eventually(async () => assert.equal(await refunds().count(), 3));
    assert.match((await refunds().allInnerTexts()).join(), /approved[^]*reconciled: it ran[^]*outcome unknown/);

    await refunds().last().click();
    await calls.getByRole("button", { name: "Release" }).click();
    await calls.getByRole("alert").getByText("This replay's gate is gone").waitFor();
  });

  it("starts anew on Clear History, and says where the old log is", async () => {
    await editor.runCommand("Gatehouse: Clear History");
    await calls.getByText("No calls yet").waitFor();
    await toast(/audit.*\.until-.*\.jsonl/).waitFor();
  });

  it("offers Clear History for a history that slows a start", async () => {
    const [, stem] = /kept as (.*)\.until-/.exec(await toast("kept as").innerText())!;
    await editor.runCommand("Gatehouse: Stop Sandbox");
    await eventually(() => assert.deepEqual(editor.sandboxPids, []));
    const log = await AuditLog.open(`${stem}.jsonl`);
    const [record] = replayedRecords();
    for (let number = 1; number <= 10_000; number++) log.append({ ...record, id: `call-${number}` });
    log.close();

    await editor.runCommand("Gatehouse: Start Sandbox");
    await rowFor(calls, record.tool).first().waitFor();
    await toast("holds 10,000 calls").getByRole("button", { name: "Clear History" }).click();
    await calls.getByText("No calls yet").waitFor();
  });
});
