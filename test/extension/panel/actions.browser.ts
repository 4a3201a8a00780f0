import assert from "node:assert/strict";
import { HOSTILE, assertStaysText } from "./hostile.ts";
import { panelOpener } from "./panel-page.ts";
import { replayedCall, replayedRecords } from "./replayed-records.ts";

/** The text message again, with other arguments. */
function resent(changes: object) {
  const sms = replayedCall("send_sms");
  const parameters = { ...(sms.arguments as object), ...changes };
  const action = { ...sms.intent.action, parameters };
  const intent = { ...sms.intent, action, intent_id: "new-id", captured_at: "2030-01-01T00:00:00.000Z" };
  return { ...sms, id: "resent", retryOf: sms.id, arguments: parameters, intent };
}

describe("the actions on a call", function () {
  this.timeout(60_000);
  const open = panelOpener();

  async function editing() {
    const panel = await open(replayedRecords(), 280);
    await panel.select("send_sms");
    await panel.button("Edit and resend").click();
    return { panel, id: replayedCall("send_sms").id, box: panel.page.getByLabel("Arguments as JSON") };
  }

  it("ask for the debugger, and for the turn to be saved", async () => {
    const { panel, id } = await editing();
    await panel.button("Debug").click();
    await panel.button("Save turn as scenario").click();
    assert.deepEqual((await panel.sent()).slice(-2), [
      { type: "debug", id },
      { type: "saveTurn", id },
    ]);
  });

  it("resend edited arguments once, and never ones that would be rounded", async () => {
    const { panel, id, box } = await editing();
    assert.deepEqual(JSON.parse(await box.inputValue()), replayedCall("send_sms").arguments);
    await box.fill('{"to": 12345678901234567890}');
    await panel.detail.getByText("Line 1: 12345678901234567890 cannot be sent exactly").waitFor();
    await box.press("Control+Enter");
    await box.fill('{"to": "12345678901234567890"}');
    await panel.button("Send").click();
    await box.press("Control+Enter");
    const resends = (await panel.sent()).filter(({ type }) => type === "resend");
    assert.deepEqual(resends, [{ type: "resend", id, arguments: { to: "12345678901234567890" } }]);
    await panel.post({ type: "resent", id, problem: null });
    assert.equal(await box.count(), 0);
  });

  it("keep a draft through a failure, another selection and a rebuilt page", async () => {
    const { panel, id, box } = await editing();
    await box.fill('{"to": "me"}');
    await panel.button("Send").click();
    await panel.post({ type: "resent", id, problem: HOSTILE });
    await assertStaysText(panel);
    await panel.select("get_my_profile");
    await panel.rebuild();
    await panel.select("send_sms");
    assert.equal(await box.inputValue(), '{"to": "me"}');
    await panel.button("Cancel").click();
    assert.equal(await box.count(), 0);
  });

  it("compare a resent call with its original, the changed words apart from ids and times", async () => {
    const body = replayedCall("send_sms").arguments.body.replace("Friday", "Monday");
    const panel = await open([...replayedRecords(), resent({ body, urgent: true })]);
    await panel.select("send_sms");
    await panel.button("Compare").click();
    const changed = panel.page.getByTestId("call-differences");
    await changed.waitFor();
    assert.deepEqual(await changed.locator("strong").allInnerTexts(), ["arguments.body", "arguments.urgent"]);
    assert.deepEqual(await changed.locator("mark").allInnerTexts(), ["Friday", "Monday", "true"]);
    const routine = panel.page.getByTestId("comparison").locator("details strong");
    assert.deepEqual(await routine.allTextContents(), ["intent_id", "captured_at"]);
  });

  it("compare any two calls that a person picks, a refused and hostile one too", async () => {
    const refused = { ...resent({ [HOSTILE]: HOSTILE }), tool: "odd", retryOf: null, intent: null, intentHash: null };
    const panel = await open([...replayedRecords(), refused], 280);
    await panel.select("odd");
    await panel.button("Compare").click();
    await panel.detail.getByText("Select any other call").waitFor();
    await panel.select("send_sms");
    const changed = panel.page.getByTestId("call-differences");
    assert.match(await changed.textContent(), /^tool−"send_sms"\+"odd"arguments\[.*−absent\+"<img/);
    await assertStaysText(panel);
    await panel.button("Stop comparing").click();
    assert.equal(await changed.count(), 0);
  });
});
