import assert from "node:assert/strict";
import { join } from "node:path";
import { CONFIG, gatedShop, isolated, outcome } from "../embedded/shop.js";
import { type Editor, openEditor } from "../support/editor.js";
import { rowFor } from "./calls-panel.js";

describe("a server that gates itself, in the installed extension", () => {
  let editor: Editor;
  before(async () => (editor = await openEditor({ files: { "gatehouse.yaml": `${CONFIG}mocks: false\n` } })));
  after(() => editor?.close());
  isolated();

  it("has its calls shown with no set-up, and only the actions that can work", async () => {
    process.env.XDG_STATE_HOME = join(editor.home, ".local/state");
    await editor.statusBarItem.waitFor();
    await editor.openSideBar();
    const calls = await editor.callsInSideBar();
    const { client } = await gatedShop({ config: join(editor.folder, "gatehouse.yaml") });
    await outcome(client, "read_ticket");
    await outcome(client, "mail", { to: "eve@evil.example" });
    await outcome(client, "refund", { order: "7", amount: 900 });
    await rowFor(calls, "refund").click();
    assert.match(await calls.getByTestId("turn-header").innerText(), /shop, called by desk/);
    await calls.getByText("Only the person at the client can approve it").first().waitFor();
    for (const name of ["Approve", "Edit and resend"])
      assert.equal(await calls.getByRole("button", { name, exact: true }).count(), 0);

    await calls.getByRole("button", { name: "Debug" }).click();
    await editor.page.locator(".debug-toolbar").waitFor();
  });
});
