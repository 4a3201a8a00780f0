import assert from "node:assert/strict";
import { panelOpener } from "./panel-page.ts";
import { replayedCall } from "./replayed-records.ts";

function asking(id, state, changes = {}) {
  const approval = { id, state, expiresAt: "2026-01-15T09:01:00.000Z" };
  return {
    ...replayedCall("send_sms"),
    id,
    tool: id,
    verdict: "ESCALATE",
    executed: false,
    pending: state === "waiting",
    approval,
    ...changes,
  };
}

describe("the panel's cards", function () {
  this.timeout(60_000);
  const open = panelOpener();

  it("puts consequential arguments first, and says what it has cut short", async () => {
    const args = { note: "x".repeat(1000), to: "555-0100" };
    const { page } = await open([asking("first", "waiting", { arguments: args, consequential: ["to"] })], 280);
    const text = await page.getByTestId("approval-card").innerText();
    assert.match(text, /consequential arguments\s+to[^]*other arguments\s+note[^]*600 characters left/i);
  });

  it("stays on the call that is being read when another starts to wait", async () => {
    const panel = await open([asking("first", "waiting")], 280);
    const approve = panel.page.getByRole("button", { name: "Approve" });
    const place = await approve.boundingBox();
    await panel.add([asking("second", "waiting")]);
    await panel.post({ type: "reveal", id: "second" });
    assert.deepEqual(await approve.boundingBox(), place);
    await approve.dblclick();
    assert.deepEqual(
      (await panel.sent()).filter(({ type }) => type === "act"),
      [{ type: "act", id: "first", action: "approve" }],
    );
    await panel.page.getByRole("button", { name: "Show", exact: true }).click();
    await panel.page.getByRole("heading", { name: "Approve second?" }).waitFor();
  });

  it("offers no buttons for a request that has expired", async () => {
    const record = asking("late", "open");
    const panel = await open([record]);
    await panel.row("late").click();
    await panel.page.getByRole("button", { name: "Approve" }).waitFor();
    await panel.post({ type: "detail", id: "late", detail: { record, canonicalIntent: null, msLeft: -1 } });
    assert.match(await panel.page.getByRole("alert").innerText(), /expired/);
    assert.equal(await panel.page.getByRole("button", { name: "Approve" }).count(), 0);
  });

  it("offers only Release where the tool cannot look a call up", async () => {
    const panel = await open([{ ...replayedCall("send_sms"), executed: null, cannotReconcile: true }]);
    await panel.select("send_sms");
    const card = panel.page.getByTestId("outcome-card");
    assert.match(await card.innerText(), /no way to say what became of a call/);
    assert.deepEqual(await card.getByRole("button").allInnerTexts(), ["Release"]);
  });

  it("links a denial to its retry and back, and shows a failed write", async () => {
    const retry = { ...replayedCall("send_sms"), retryOf: "denied", auditError: "The disk is full." };
    const panel = await open([asking("denied", "granted"), retry]);
    assert.match(await panel.row("send_sms").innerText(), /not in the audit log/);
    await panel.row("denied").click();
    await panel.page.getByRole("button", { name: "Retried as" }).click();
    await panel.detail.getByText("The disk is full.").waitFor();
    await panel.page.getByRole("button", { name: "Retry of" }).click();
    await panel.detail.getByRole("heading", { name: "denied" }).waitFor();
  });

  it("keeps the turn's title in sight above a selected call", async () => {
    const sms = replayedCall("send_sms");
    const panel = await open(
      Array.from({ length: 30 }, (_, n) => ({ ...sms, id: `${n}` })),
      280,
    );
    await panel.post({ type: "reveal", id: "20" });
    const pinned = panel.page.getByTestId("pinned-turn");
    assert.match(await pinned.innerText(), /Text me the meeting summary/);
    const title = (await pinned.boundingBox())!;
    assert.equal(title.y, (await panel.page.getByRole("tree").boundingBox())!.y);
    assert.ok(
      (await panel.page.getByRole("treeitem", { selected: true }).boundingBox())!.y >= title.y + title.height - 1,
    );
  });

  it("never pins one turn's title over the next turn's calls", async () => {
    const sms = replayedCall("send_sms");
    const calls = Array.from({ length: 30 }, (_, n) => ({ ...sms, id: `${n}` }));
    const later = { turnId: "later", userSaid: "A later message." };
    const { page } = await open(
      calls.map((call, n) => (n < 2 ? call : { ...call, ...later })),
      280,
    );
    const tree = page.getByRole("tree");
    await tree.evaluate((list) => list.scrollTo(0, 0));
    const line = page.getByRole("treeitem").filter({ hasText: "A later message." });
    const top = await line.evaluate((element: HTMLElement) => element.offsetTop);
    const pinned = page.getByTestId("pinned-turn");
    await tree.evaluate((list, y) => list.scrollTo(0, y), top - 40);
    await pinned.getByText("Text me the meeting summary").waitFor();
    await tree.evaluate((list, y) => list.scrollTo(0, y), top - 3);
    await pinned.waitFor({ state: "hidden" });
    await tree.evaluate((list, y) => list.scrollTo(0, y), top + 20);
    await pinned.getByText("A later message.").waitFor();
  });

  it("heads a turn that has no message without denying the earlier ones", async () => {
    const { page } = await open([{ ...replayedCall("send_sms"), userSaid: null, receipt: null }], 280);
    const title = page.getByTestId("turn-header").getByText("No new message seen");
    assert.match((await title.getAttribute("title"))!, /earlier message .* still counts for origins/);
  });
});
