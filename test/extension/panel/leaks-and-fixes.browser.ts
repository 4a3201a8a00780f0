import assert from "node:assert/strict";
import type { Offer } from "../../../extension/panel/messages.ts";
import { runScript } from "../../support/checkout.ts";
import { HOSTILE, assertStaysText } from "./hostile.ts";
import { panelOpener } from "./panel-page.ts";
import { replayedRecords } from "./replayed-records.ts";

const leakRecords = () =>
  JSON.parse(runScript("dist/gatehouse.cjs", "replay", "reworded-leak", "--json")).scenarios[0].calls;

const CHANGED = { id: "other", tool: HOSTILE, was: "BLOCK", now: "ALLOW" } as const;
const OFFER: Offer = {
  passesNow: false,
  obstacle: null,
  pricedOn: { calls: 2, scenarios: 1 },
  fixes: [
    {
      id: "only",
      title: `Accept ${HOSTILE}`,
      file: "/project/gatehouse.yaml",
      before: "kept: 1\nto: [user]\n",
      edit: { offset: 0, length: 19, text: `kept: 1\nto: ${HOSTILE}\n` },
      cautions: [HOSTILE],
      price: { holes: [], verdicts: [CHANGED, CHANGED], scenarios: [{ name: HOSTILE, calls: [CHANGED] }] },
    },
  ],
};

describe("leaks and fixes in the panel", function () {
  this.timeout(60_000);
  const open = panelOpener();

  it("names a leak's three parts in its row, its detail and the flow, and leads to both reads", async () => {
    const records = leakRecords();
    records.at(-1).exposure.untrusted.excerpt = HOSTILE;
    const panel = await open(records, 280);
    assert.match(await panel.row("github_comment").innerText(), /may leak private data/);
    for (const tool of ["github_read_file", "github_list_issues"]) {
      await panel.select("github_comment");
      const parts = panel.page.getByTestId("leak-parts");
      assert.match(
        await parts.innerText(),
        /Private data.*example\/billing.*Untrusted text.*Way out.*example\/website/s,
      );
      await assertStaysText(panel);
      await parts.getByRole("button", { name: tool }).press("Enter");
      await panel.shows(tool);
    }
    await panel.page.getByRole("tree").press("f");
    assert.match(
      await panel.page.getByTestId("flow-call").last().innerText(),
      /github_read_file.*Private data.*github_list_issues.*Untrusted text.*github_comment.*Way out/s,
    );
    await assertStaysText(panel);
  });

  it("cancels the pricing of fixes, and keeps the keyboard in the call", async () => {
    const denied = replayedRecords().at(-1);
    const panel = await open([denied], 280);
    await panel.select(denied.tool);
    await panel.button("Suggest fixes").press("Enter");
    await panel.button("Cancel").press("Enter");
    await panel.page.getByTestId("fixes").waitFor({ state: "detached" });
    assert.deepEqual((await panel.sent()).at(-1), { type: "cancelFixes" });
    assert.equal(await panel.page.evaluate("document.activeElement.className"), "detail-pane");
  });

  it("shows a fix's edit and price as text, says why one was refused, and has an agent try again", async () => {
    const denied = replayedRecords().at(-1);
    const conversation = { id: "chat", kind: "live", label: "Codex", agent: { name: "codex", folder: "/project" } };
    const panel = await open([{ ...denied, dispatchedBy: "agent", conversation }], 280);
    panel.offer = OFFER;
    await panel.select(denied.tool);
    await panel.button("Suggest fixes").press("Enter");
    const fixes = panel.page.getByTestId("fixes");
    assert.match(await fixes.getByTestId("fix-edit").innerText(), /^−\s+to: \[user\]\s+\+\s+to: <img/);
    assert.match(
      await fixes.innerText(),
      /Opens no hole\s+Changes 2 other recorded verdicts.*\(2 calls\)\s+Changes 1 scenario/s,
    );
    await assertStaysText(panel);
    assert.deepEqual(await panel.violationsIn(".fixes"), []);

    for (const problem of ["The file has changed.", null]) {
      await panel.button(/^Apply/).press("Enter");
      assert.deepEqual((await panel.sent()).at(-1), { type: "applyFix", fixId: "only" });
      await panel.post({ type: "fixApplied", fixId: "only", problem });
      await fixes.getByText(problem ?? "Ask Codex to try the call again.").waitFor();
    }
    assert.equal(await panel.button("Send again").count(), 0);
  });
});
