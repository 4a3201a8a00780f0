import assert from "node:assert/strict";
import type { CallRecord } from "../../../sandbox/record/record.ts";
import { HOSTILE, assertStaysText } from "./hostile.ts";
import { panelOpener } from "./panel-page.ts";
import { replayedCall } from "./replayed-records.ts";

function hostileRecord(): CallRecord {
  const record = replayedCall("github_create_gist");
  const at = { file: HOSTILE, line: 1, column: 1 };
  const finding = { status: "failed", detail: HOSTILE, at } as const;
  const reasons = [{ code: HOSTILE, field: HOSTILE, message: HOSTILE }];
  const excerpt = { source: HOSTILE, field: HOSTILE, before: HOSTILE, match: HOSTILE, after: HOSTILE };
  const object = { [HOSTILE]: HOSTILE };
  return {
    ...record,
    conversation: { ...record.conversation, label: HOSTILE },
    tool: HOSTILE,
    target: HOSTILE,
    turnId: HOSTILE,
    userSaid: HOSTILE,
    summary: HOSTILE,
    auditError: HOSTILE,
    arguments: object,
    attestation: object,
    receipt: { turnId: HOSTILE, userIntent: HOSTILE, invocationReason: HOSTILE, model: HOSTILE },
    originTags: { [HOSTILE]: "untrusted_tool" },
    originEvidence: {
      [HOSTILE]: [
        { value: HOSTILE, origin: "untrusted_tool", seen: { kind: "tool", start: 0, end: 1, ...excerpt } },
        { value: `${HOSTILE}!`, origin: null },
      ],
    },
    steps: [{ ...finding, name: "origins", durationMs: 1, parts: [{ ...finding, name: HOSTILE, advice: HOSTILE }] }],
    remedies: [HOSTILE],
    denial: { ...record.denial!, reasons },
    wire: { id: HOSTILE, meta: object, answer: object },
  };
}

describe("the panel's detail", function () {
  this.timeout(60_000);
  const open = panelOpener();

  async function openCall(record: CallRecord, width?: number) {
    const panel = await open([record], width);
    await panel.rows.click();
    await panel.detail.waitFor();
    return panel;
  }

  it("explains a denial: the summary, where the value came from, and the denial itself", async () => {
    const gist = replayedCall("github_create_gist");
    const { page, detail } = await openCall(gist);
    assert.ok((await detail.innerText()).startsWith(gist.summary));
    assert.ok((await detail.locator("mark").allInnerTexts()).includes("team-sync.md"));
    await detail.locator("summary", { hasText: /^Denial/ }).click();
    assert.deepEqual(JSON.parse(await page.getByTestId("denial-json").innerText()), gist.denial);
  });

  it("opens the line that a check followed, and copies the whole record", async () => {
    const gist = replayedCall("github_create_gist");
    const place = gist.steps.find((step) => step.name === "attestation")!.at!;
    const panel = await openCall(gist);
    await panel.detail.getByRole("button", { name: "attestation failed" }).click();
    await panel.detail.getByRole("button", { name: `gatehouse.yaml:${place.line}` }).click();
    await panel.detail.getByRole("button", { name: "Copy the whole record" }).click();
    assert.deepEqual((await panel.sent()).slice(-2), [
      { type: "open", place },
      { type: "copy", text: JSON.stringify(gist, null, 2) },
    ]);
  });

  it("loads the record again when the selected row is replaced", async () => {
    const sms = replayedCall("send_sms");
    const panel = await openCall({ ...sms, pending: true, executed: null });
    await panel.detail.getByText("running", { exact: true }).waitFor();
    await panel.add([{ ...sms, executed: null }]);
    await panel.detail.getByText("outcome unknown").waitFor();
  });

  it("keeps hostile text as text, in tooltips too, and within 280 px", async () => {
    const panel = await openCall(hostileRecord(), 280);
    await panel.post({ type: "status", status: { state: "running", problem: HOSTILE } });
    await panel.detail.getByRole("button", { name: "origins failed" }).click();
    for (const summary of await panel.detail.locator("summary").all()) await summary.click();

    await assertStaysText(panel);
  });

  it("clips a very long value, shows more on request, and copies all of it", async () => {
    const body = "long ".repeat(200_000);
    const panel = await openCall({ ...replayedCall("send_sms"), arguments: { body } });
    const shownLength = async () => (await panel.detail.innerText()).length;
    const clipped = await shownLength();
    assert.ok(clipped < 5000);
    await panel.detail.getByRole("button", { name: /^Show more/ }).click();
    assert.ok((await shownLength()) > clipped + 5000);
    await panel.detail.getByRole("button", { name: "Copy the value of body" }).click();
    assert.deepEqual((await panel.sent()).at(-1), { type: "copy", text: body });
  });

  it("shows the remedy, with the operator's advice, before anything is opened", async () => {
    const gist = replayedCall("github_create_gist");
    const { page } = await openCall(gist, 280);
    const text = await page.getByTestId("remedies").innerText();
    assert.ok(text.includes(gist.remedies![0]));
    assert.match(
      text,
      /filename: If strangers can write "comments", this denial is right.* under "returns" in the binding of read_notes/,
    );
    assert.doesNotMatch(JSON.stringify(gist.wire.answer), /stranger/);
  });

  it("names its call, and says that it is an earlier one once a new row is above it", async () => {
    const panel = await openCall(replayedCall("send_sms"), 280);
    const bar = panel.page.getByTestId("selection-bar");
    assert.match(await bar.innerText(), /^Selected:\s+send_sms\s+[\da-f]{6}/);
    assert.equal(await panel.page.getByTestId("remedies").count(), 0);
    await panel.add([replayedCall("github_create_gist")]);
    assert.match(await bar.innerText(), /^Earlier call:\s+send_sms/);
    await panel.button("Show the last call in the list").click();
    await panel.shows("github_create_gist");
    assert.match(await bar.innerText(), /^Selected:\s+github_create_gist/);
  });
});
