import assert from "node:assert/strict";
import { HOSTILE, assertStaysText } from "./hostile.ts";
import { panelOpener } from "./panel-page.ts";
import { replayedCall, replayedRecords } from "./replayed-records.ts";

describe("the panel after a reload", function () {
  this.timeout(60_000);
  const open = panelOpener();
  const at = { file: "/project/gatehouse.yaml", line: 12, column: 3 };
  const change = (changes = {}) =>
    ({
      id: replayedCall("send_sms").id,
      tool: "send_sms",
      was: "ALLOW",
      now: "BLOCK",
      why: "no texts",
      at,
      ...changes,
    }) as const;

  it("lists the verdicts that would change, marks their rows, and leads to the call and the line", async () => {
    const panel = await open(replayedRecords());
    await panel.post({ type: "rejudged", rejudging: { judged: 5, changes: [change()] } });
    const list = panel.page.getByTestId("verdict-changes");
    assert.match(await list.textContent(), /1 verdict would change in 5 calls.*send_sms ALLOW → BLOCK no texts/);
    assert.equal(await panel.rows.filter({ hasText: "would be BLOCK" }).getAttribute("data-tool"), "send_sms");
    await list.getByRole("button", { name: /send_sms/ }).click();
    await panel.detail.getByRole("heading", { name: "send_sms" }).waitFor();
    await list.getByRole("button", { name: "gatehouse.yaml:12" }).click();
    await list.getByRole("button", { name: "Dismiss verdict changes" }).click();
    assert.deepEqual((await panel.sent()).slice(-2), [{ type: "open", place: at }, { type: "dismissChanges" }]);
    await panel.post({ type: "rejudged", rejudging: null });
    assert.equal(await panel.page.getByText(/would (be|change)/).count(), 0);
  });

  it("says that nothing changed, unless there was nothing to judge", async () => {
    const panel = await open(replayedRecords());
    await panel.post({ type: "rejudged", rejudging: { judged: 5, changes: [] } });
    assert.equal(await panel.page.getByTestId("verdict-changes").innerText(), "No verdict changes in 5 calls.");
    await panel.post({ type: "rejudged", rejudging: { judged: 0, changes: [] } });
    assert.equal(await panel.page.getByTestId("verdict-changes").count(), 0);
  });

  it("keeps a thousand hostile changes as text, and leaves room for the calls", async () => {
    const panel = await open(replayedRecords(), 280);
    const changes = Array(1000).fill(change({ tool: HOSTILE, why: HOSTILE, at: { ...at, file: HOSTILE } }));
    await panel.post({ type: "rejudged", rejudging: { judged: 1000, changes } });
    await assertStaysText(panel);
    assert.ok((await panel.page.getByTestId("verdict-changes").boundingBox())!.height < 240);
  });

  it("offers Problems for a broken configuration", async () => {
    const panel = await open([]);
    await panel.post({ type: "status", status: { state: "running", problem: "Unknown key." } });
    await panel.page.getByRole("button", { name: "Open Problems" }).click();
    assert.deepEqual((await panel.sent()).at(-1), { type: "command", command: "showProblems" });
  });
});
