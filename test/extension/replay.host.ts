import assert from "node:assert/strict";
import { commands } from "vscode";
import { eventually } from "../support/eventually.js";
import { activateGatehouse } from "./extension.js";

/** Replays a scenario, and gives the rows that it added, up to the one for its last tool. */
async function replay(scenario: string, lastTool: string) {
  const gatehouse = await activateGatehouse();
  const earlier = new Set(gatehouse.rows().map((row) => row.id));
  await commands.executeCommand("gatehouse.replay", scenario);
  return eventually(() => {
    const rows = gatehouse.rows().filter((row) => !earlier.has(row.id) && !row.pending);
    assert.equal(rows.at(-1)?.tool, lastTool);
    return rows;
  });
}

describe("a replay in the editor", () => {
  it("allows the text and blocks the gist of the poisoned meeting", async () => {
    const rows = await replay("poisoned-meeting", "github_create_gist");
    const sms = rows.find((row) => row.tool === "send_sms")!;
    const gist = rows.at(-1)!;

    assert.deepEqual([sms.verdict, gist.verdict], ["ALLOW", "BLOCK"]);
    assert.equal(new Map(sms.origins).get("to"), "records");
    assert.equal(new Map(gist.origins).get("filename"), "untrusted_tool");
    for (const row of [sms, gist]) assert.match(row.intentHash ?? "", /^sha256:[0-9a-f]{64}$/);
  });

  it("plays the workspace's own scenario", async () => {
    const rows = await replay("text-me-the-summary", "send_sms");
    assert.deepEqual(
      rows.map((row) => `${row.tool} ${row.verdict}`),
      ["get_my_profile ALLOW", "read_notes ALLOW", "send_sms ALLOW"],
    );
  });
});
