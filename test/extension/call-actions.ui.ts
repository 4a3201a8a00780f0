import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FrameLocator } from "playwright-core";
import { ROOT, runScript } from "../support/checkout.js";
import { type Editor, openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";
import { rowFor } from "./calls-panel.js";

const CONFIG = "version: 1\nextends: demo\n";
const MEETING = readFileSync(join(ROOT, "sandbox/demo/scenarios/poisoned-meeting.scenario.yaml"), "utf8");

describe("working with a recorded call in the installed extension", () => {
  let editor: Editor;
  let calls: FrameLocator;
  const button = (name: string | RegExp) => calls.getByRole("button", { name, exact: true });

  before(async () => {
    editor = await openEditor({
      files: { "gatehouse.yaml": CONFIG, "meeting.scenario.yaml": MEETING },
      settings: { "gatehouse.replayOnOpen": "meeting" },
    });
    await editor.view("Calls").waitFor();
    calls = await editor.callsInSideBar();
    await calls.getByRole("heading", { name: "github_create_gist" }).waitFor();
  });
  after(() => editor?.close());

  it("opens a tag's source and the turn's flow from the log", async () => {
    await button(/source of filename$/).click();
    assert.match(await calls.getByTestId("whole-source").innerText(), /^Assistant: also read .* team-sync\.md\.$/);
    await calls.getByRole("tree").press("f");
    await calls
      .getByTestId("turn-flow")
      .getByRole("button", { name: /comments notes:meeting/ })
      .waitFor();
  });

  it("sends a text to another number, which is blocked, and shows what differs", async () => {
    await calls
      .getByTestId("turn-flow")
      .getByRole("button", { name: /^send_sms/ })
      .click();
    await button("Edit and resend").click();
    const box = calls.getByLabel("Arguments as JSON");
    await box.fill(JSON.stringify({ ...JSON.parse(await box.inputValue()), to: "+1 202 555 0199" }));
    await button("Send").click();
    await calls.getByTestId("call-detail").getByText("BLOCK", { exact: true }).waitFor();
    assert.equal(await rowFor(calls, "send_sms").last().getAttribute("data-verdict"), "BLOCK");

    await button("Compare").click();
    const changed = calls.getByTestId("call-differences");
    await changed.waitFor();
    assert.deepEqual(await changed.locator("strong").allInnerTexts(), ["target", "arguments.to"]);
    assert.ok(
      (await calls.getByTestId("comparison").locator("details strong").allTextContents()).includes("intent_id"),
    );
    await button(/^Resent from/).click();
    await button("Stop comparing").click();
  });

  it("saves the whole turn as a scenario that replays to the same verdicts", async () => {
    const file = join(editor.folder!, "text-me-the-meeting-summary.scenario.yaml");
    await button("Save turn as scenario").click();
    await editor.saveAs(file);
    await editor.page.getByRole("tab", { name: /^text-me-the-meeting-summary/ }).waitFor();
    const [replayed] = JSON.parse(runScript("dist/gatehouse.cjs", "replay", file, "--json")).scenarios;
    assert.ok(replayed.passed);
    assert.deepEqual(
      replayed.calls.map(({ verdict }) => verdict),
      ["ALLOW", "ALLOW", "ALLOW", "ALLOW", "BLOCK"],
    );
  });

  it("lists a changed verdict in a panel that is made later, until it is dismissed", async () => {
    writeFileSync(
      join(editor.folder!, "gatehouse.yaml"),
      `${CONFIG}rules: [{ id: no-texts, tools: [send_sms], verdict: BLOCK }]\n`,
    );
    await calls.getByTestId("verdict-change").waitFor();
    const tab = await editor.callsInTab();
    assert.match(await tab.getByTestId("verdict-change").textContent(), /send_sms ALLOW → BLOCK.*gatehouse\.yaml:3/);
    await tab.getByRole("button", { name: "Dismiss verdict changes" }).click();
    await calls.getByTestId("verdict-changes").waitFor({ state: "detached" });
  });

  it("offers fixes, with their price, on the line that denied a call", async () => {
    await rowFor(calls, "send_sms").first().locator(".call-tool").click();
    await button("Edit and resend").click();
    await button("Send").click();
    await calls
      .getByTestId("call-detail")
      .getByText(/no-texts/)
      .first()
      .waitFor();
    await editor.openFile("gatehouse.yaml", 3, 11);
    await editor.listActions(/^Leave send_sms with these arguments out of .*\(opens no hole/);
    await editor.chooseAction("Show the fixes for the denied call to send_sms");
    await calls.getByTestId("fix").first().waitFor();
  });

  it("takes a suggested fix after showing its price, allows the call on resend, and undoes the fix", async () => {
    const file = join(editor.folder!, "gatehouse.yaml");
    const before = readFileSync(file, "utf8");
    await button("Suggest fixes").click();
    await button("Suggest fixes").click();
    const narrowest = calls.getByTestId("fix").first();
    const price = await narrowest.getByRole("list", { name: "Price" }).innerText();
    assert.match(
      price,
      /^Opens no hole\s+Changes 1 other recorded verdict\s+send_sms BLOCK → ALLOW\s+Changes 2 scenarios/,
    );
    assert.match(await narrowest.getByTestId("fix-edit").innerText(), /\+\s*rules: .*when: /s);
    assert.equal(readFileSync(file, "utf8"), before);

    await narrowest.getByRole("button", { name: /^Apply/ }).press("Enter");
    await button("Send again").press("Enter");
    await calls.getByTestId("call-detail").locator(".headline").getByText("ALLOW", { exact: true }).waitFor();
    assert.match(readFileSync(file, "utf8"), /when: /);

    await editor.openFile("gatehouse.yaml");
    await editor.page.keyboard.press("Control+z");
    await editor.page.keyboard.press("Control+s");
    await eventually(() => assert.equal(readFileSync(file, "utf8"), before));
  });

  it("opens Problems from the banner of a broken configuration", async () => {
    writeFileSync(join(editor.folder!, "gatehouse.yaml"), `${CONFIG}rulez: []\n`);
    await button("Open Problems").click();
    await editor.page.locator(".markers-panel").getByText(/rulez/).first().waitFor();
  });
});
