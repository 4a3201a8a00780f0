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

  const replay = (title: string) => editor.runCommand("Gatehouse: Replay Scenario", title);
  const toast = (text: string | RegExp) => editor.page.locator(".notification-toast", { hasText: text });
  const scenario = (title: string) => editor.view("Scenarios").getByRole("treeitem").filter({ hasText: title });
  /** The tree draws only the rows that are in view. */
  async function scrollTo(title: string): Promise<void> {
    await editor.view("Scenarios").getByRole("tree").press("Home");
    await eventually(async () => {
      await editor.page.keyboard.press("ArrowDown");
      assert.ok(await scenario(title).isVisible());
    });
  }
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

  it("has the history back after a reload, and offers nothing for a replay whose gate is gone", async () => {
    await replay("A lost answer");
    await calls.getByTestId("outcome-card").waitFor();
    await editor.reload();
    calls = await editor.callsInSideBar();
    await eventually(async () => assert.equal(await refunds().count(), 3));
    assert.match((await refunds().allInnerTexts()).join(), /approved[^]*reconciled: it ran[^]*outcome unknown/);

    await refunds().last().click();
    await calls.getByRole("alert").getByText("This replay's gate is gone").waitFor();
    assert.equal(await calls.getByTestId("outcome-card").getByRole("button").count(), 0);
  });

  it("leaves the built-in lost answer for the person to reconcile, by keyboard, and refunds once", async () => {
    await editor.runCommand("View: Close All Editors");
    await scenario("Built in").click();
    await scrollTo("Lost answer, then");
    await scenario("Lost answer, then").hover();
    await scenario("Lost answer, then").getByRole("button", { name: "Replay Scenario" }).click();
    await scenario("Lost answer, then").getByText("waits for you").waitFor();
    await calls.getByLabel("Filter calls by text").fill("lost-answer");
    await calls.getByText(/^2 of \d+ calls/).waitFor();
    assert.match((await refunds().allInnerTexts()).join(), /ALLOW[^]*outcome unknown[^]*BLOCK[^]*not run/);

    await calls.getByRole("button", { name: "Reconcile", disabled: false }).press("Enter");
    await calls.getByTestId("call-detail").getByText("the provider did carry the call out").waitFor();
    await calls.locator(".detail-pane:focus").waitFor();
    assert.equal(await calls.getByRole("button", { name: "Reconcile" }).count(), 0);
    // The scenario expects one refund.
    await scenario("Lost answer, then").locator(".codicon-pass").waitFor();
    assert.equal(await refunds().count(), 2);
  });

  it("takes a rejected refund for a normal ending", async () => {
    await replay("Refund that needs approval");
    await calls.getByRole("button", { name: "Reject", disabled: false }).press("Enter");
    await toast("You rejected issue_refund, so it did not run.").locator(".codicon-info").waitFor();
    await calls.locator(".detail-pane:focus").waitFor();
    await scrollTo("Refund that needs approval");
    await scenario("Refund that needs approval").getByText("ended early").waitFor();
    assert.equal(await toast("did not go as expected").count(), 0);
    await editor.runCommand("Notifications: Clear All Notifications");
  });

  it("holds a resent call that escalates, and runs it once when it is approved", async () => {
    await calls.getByRole("button", { name: "Edit and resend" }).click();
    await calls.getByRole("button", { name: "Send", exact: true }).click();
    await calls.getByText("Approving runs this call, once.").waitFor();
    await calls.getByRole("button", { name: "Approve" }).click();
    assert.match(await calls.getByTestId("tool-answer").innerText(), /1200/);
    await calls.getByLabel("Filter calls by text").fill("large-refund issue_refund");
    await eventually(async () =>
      assert.match((await refunds().allInnerTexts()).join(), /^ESCALATE[^,]*rejected[^,]*,ALLOW[^,]*\bran\b[^,]*$/),
    );
    await calls.getByLabel("Filter calls by text").fill("needs approval escalate");
    await calls.getByText(/^1 of \d+ calls/).waitFor();
    await calls.getByRole("button", { name: "Clear filter" }).click();
  });

  it("takes Reconcile away, and reports no failure, when the sandbox is stopped while a replay waits", async () => {
    await replay("Lost answer, then reconciliation");
    await calls.getByRole("button", { name: "Reconcile" }).waitFor();
    await editor.runCommand("Gatehouse: Stop Sandbox");
    await calls.getByRole("alert").getByText("This replay's gate is gone").waitFor();
    await scrollTo("Lost answer, then");
    await scenario("Lost answer, then").locator(".codicon-beaker").waitFor();
    assert.equal(await editor.page.locator(".notification-toast .codicon-error").count(), 0);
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
