import assert from "node:assert/strict";
import { type PanelPage, panelOpener } from "./panel-page.ts";
import { replayedCall, replayedRecords } from "./replayed-records.ts";

const marks = (panel: PanelPage, check: string) =>
  panel.button(check).and(panel.page.locator("[aria-current=step]")).waitFor();

describe("stepping in the panel", function () {
  this.timeout(60_000);
  const open = panelOpener();

  it("marks the check that the debugger is on, in view, even if the call comes later or the page is rebuilt", async () => {
    const gist = replayedCall("github_create_gist");
    const panel = await open(replayedRecords().slice(0, -1), 280);
    await panel.page.setViewportSize({ width: 280, height: 460 });
    await panel.post({ type: "reveal", id: gist.id, check: "rules" });
    await panel.add([gist]);
    await marks(panel, "rules passed");
    const pane = (await panel.page.locator(".detail-pane").boundingBox())!;
    const finding = (await panel.detail.locator(".check-line").first().boundingBox())!;
    assert.ok(finding.y >= pane.y && finding.y + finding.height <= pane.y + pane.height + 1);
    await panel.rebuild();
    await marks(panel, "rules passed");
    await panel.post({ type: "reveal", id: gist.id });
    assert.equal(await panel.page.locator("[aria-current=step]").count(), 0);
  });

  it("goes over the checks by button and by key, and stops at the first", async () => {
    const panel = await open(replayedRecords());
    await panel.select("github_create_gist");
    await panel.button("Next check").click();
    await marks(panel, "bind passed");
    assert.ok(await panel.button("Previous check").isDisabled());
    for (const key of ["p", "n", "n"]) await panel.page.keyboard.press(key);
    await marks(panel, "attestation failed");
    await panel.button("Previous check").click();
    await marks(panel, "hash passed");
  });

  it("goes round the denials that pass the filter, each at its first failed check", async () => {
    const other = { ...replayedCall("github_create_gist"), id: "other", tool: "other_gist", turnId: "later" };
    const panel = await open([...replayedRecords(), other]);
    await panel.page.getByTestId("turn-header").last().click();
    await panel.button("Next denial").click();
    await panel.shows("other_gist");
    await marks(panel, "attestation failed");
    await panel.page.keyboard.press("Shift+N");
    await panel.shows("github_create_gist");
    await panel.page.keyboard.press("Shift+P");
    await panel.shows("other_gist");
    const filter = panel.page.getByLabel("Filter calls by text");
    await filter.pressSequentially("send_sms");
    assert.equal(await filter.inputValue(), "send_sms");
    assert.ok(await panel.button("Next denial").isDisabled());
  });
});
