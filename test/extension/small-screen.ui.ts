import assert from "node:assert/strict";
import type { FrameLocator, Locator } from "playwright-core";
import { type Editor, openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";
import { REFUND_SCENARIOS } from "./refund-scenarios.js";

/** Playwright scrolls to what it clicks, so a click proves nothing. */
async function assertInSight(part: Locator): Promise<void> {
  await part.waitFor({ state: "attached" });
  // The layout settles a frame after the part appears.
  await eventually(async () => {
    const inSight = await part.evaluate((element) => {
      const { x, width, top, bottom } = element.getBoundingClientRect();
      return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(x + width / 2, y)));
    });
    assert.ok(inSight, `${await part.innerText()} is out of sight`);
  }, 5000);
}

describe("the side bar at 1280×720", () => {
  let editor: Editor;
  let calls: FrameLocator;
  const button = (name: string) => calls.getByRole("button", { name, exact: true });
  const replay = (title: string) => editor.runCommand("Gatehouse: Replay Scenario", title);

  before(async () => {
    editor = await openEditor({ files: REFUND_SCENARIOS, viewport: { width: 1280, height: 720 } });
    calls = await editor.callsInSideBar();
  });
  after(() => editor?.close());

  it("shows the countdown, the arguments, Approve and Reject with no scrolling", async () => {
    await replay("A large refund");
    await assertInSight(calls.getByRole("timer"));
    for (const value of ["77", "1200"])
      await assertInSight(calls.locator(".argument-value").getByText(value, { exact: true }));
    await assertInSight(button("Approve"));
    await assertInSight(button("Reject"));
    await button("Approve").click();
    await calls.getByTestId("approval-card").waitFor({ state: "hidden" });
  });

  it("shows Reconcile with no scrolling", async () => {
    await replay("A lost answer");
    await assertInSight(button("Reconcile"));
    await button("Reconcile").click();
    await calls.getByTestId("outcome-card").waitFor({ state: "hidden" });
  });

  it("shows Call below a long form with no scrolling", async () => {
    await button("Call a tool").click();
    await calls.getByLabel("Tool", { exact: true }).selectOption({ label: "github_create_gist" });
    await calls.getByLabel("filename", { exact: true }).waitFor();
    await assertInSight(button("Call"));
  });
});
