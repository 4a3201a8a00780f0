import assert from "node:assert/strict";
import { rowOf } from "../../../sandbox/record/row.ts";
import { type PanelPage, panelOpener } from "./panel-page.ts";
import { replayedCall, replayedRecords } from "./replayed-records.ts";

const toolsOf = (panel: PanelPage) => panel.rows.evaluateAll((rows) => rows.map((row) => row.dataset.tool));

describe("the panel's list", function () {
  this.timeout(60_000);
  const open = panelOpener();

  it("offers three ways in when it is empty, and a restart after a crash", async () => {
    const panel = await open([]);
    for (const name of ["Watch the poisoned meeting", "Review your last conversation", "Connect your agent"])
      await panel.page.getByRole("button", { name }).click();
    await panel.post({ type: "status", status: { state: "crashed", problem: "It exited with code 1." } });
    assert.match(await panel.page.getByRole("alert").innerText(), /crashed[^]*code 1/);
    await panel.page.getByRole("button", { name: "Restart" }).click();
    await panel.page.getByRole("button", { name: "Show log" }).click();
    assert.deepEqual(await panel.sent(), [
      { type: "ready" },
      ...["replay", "reviewLastConversation", "connectAgent", "restart", "showLog"].map((command) => ({
        type: "command",
        command,
      })),
    ]);
  });

  it("shows verdict, tool, hash and origins with no click, at 280 px", async () => {
    const panel = await open(replayedRecords(), 280);
    const hash = replayedCall("github_create_gist").intentHash!.slice("sha256:".length).slice(0, 6);
    const expected = new RegExp(`BLOCK\\s+github_create_gist\\s+not run\\s+${hash}\\s+filename\\s+untrusted_tool`);
    assert.match(await panel.row("github_create_gist").innerText(), expected);
    assert.match(await panel.page.getByTestId("turn-header").innerText(), /Text me the meeting summary/);
  });

  it("filters by verdict, tool and text", async () => {
    const panel = await open(replayedRecords());
    const { page } = panel;
    await page.getByLabel("Filter by verdict").selectOption({ label: "BLOCK" });
    assert.deepEqual(await toolsOf(panel), ["github_create_gist"]);
    await page.getByLabel("Filter by tool").selectOption({ label: "send_sms" });
    assert.equal(await page.getByRole("status").innerText(), "No call matches");
    await page.getByRole("button", { name: "Clear filter" }).click();
    await page.getByLabel("Filter calls by text").fill("Missing_Attestation");
    await panel.drawn();
    assert.deepEqual(await toolsOf(panel), ["github_create_gist"]);
  });

  it("works by keyboard alone", async () => {
    const records = replayedRecords();
    const panel = await open(records);
    const press = async (...keys: string[]) => {
      for (const key of keys) await panel.page.keyboard.press(key);
    };
    const focusedName = () => panel.page.locator(":focus").getAttribute("aria-label");

    await press("Tab", "Tab", "Tab", "Tab", "End");
    assert.equal(await panel.page.getByTestId("intent-hash").innerText(), records.at(-1)!.intentHash);
    await press("Home", "ArrowRight", "ArrowDown");
    assert.equal(await panel.page.getByTestId("intent-hash").innerText(), records[1]!.intentHash);
    await press("Enter", "Tab");
    assert.equal(await focusedName(), "Show the last call in the list");
    await press("Tab");
    assert.equal(await panel.page.locator(":focus").innerText(), "Debug");
    await press("Escape", "ArrowLeft", "ArrowLeft");
    assert.equal(await focusedName(), "Calls by turn");
    assert.equal(await panel.rows.count(), 0);
    await press("Enter");
    await panel.drawn();
    assert.equal(await panel.rows.count(), records.length);
  });

  it("keeps its filter and selection when it is rebuilt", async () => {
    const panel = await open(replayedRecords());
    await panel.page.getByLabel("Filter by tool").selectOption({ label: "send_sms" });
    await panel.row("send_sms").click();
    await panel.rebuild();
    assert.deepEqual(await toolsOf(panel), ["send_sms"]);
    assert.equal(await panel.page.getByTestId("intent-hash").innerText(), replayedCall("send_sms").intentHash);
  });

  it("draws only the visible rows of 100,000, and follows the tail until the user scrolls away", async () => {
    const panel = await open([], 280);
    const sms = replayedCall("send_sms");
    const isInView = async (tool: string) => {
      if ((await panel.row(tool).count()) === 0) return false;
      const row = (await panel.row(tool).boundingBox())!;
      const list = (await panel.page.getByRole("tree").boundingBox())!;
      return row.y >= list.y - 1 && row.y + row.height <= list.y + list.height + 1;
    };
    const arrive = (tool: string) => panel.add([{ ...sms, id: tool, tool, turnId: tool }]);

    await panel.page.evaluate((row) => {
      const rows = Array.from({ length: 100_000 }, (_, n) => ({
        ...row,
        id: `${n}`,
        turnId: `turn-${Math.floor(n / 5)}`,
        tool: n === 50_000 ? "middle" : row.tool,
      }));
      window.dispatchEvent(new MessageEvent("message", { data: { type: "rows", rows } }));
    }, rowOf(sms));
    await arrive("first");
    assert.ok(await isInView("first"));
    assert.ok((await panel.rows.count()) < 40);

    await panel.page.getByRole("tree").evaluate((list) => list.scrollBy(0, -3000));
    await arrive("second");
    assert.ok(!(await isInView("second")));

    await panel.post({ type: "reveal", id: "50000" });
    await arrive("third");
    assert.ok(await isInView("middle"));

    await panel.page.getByRole("tree").press("End");
    await arrive("fourth");
    assert.ok(await isInView("fourth"));
  });
});
