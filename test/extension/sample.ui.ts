import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/checkout.js";
import { type Editor, openEditor } from "../support/editor.js";
import { rowFor } from "./calls-panel.js";

const SAMPLE_FILES = ["gatehouse.yaml", "text-me-the-summary.scenario.yaml", ".vscode/settings.json"];

describe("the sample workspace that npm start and F5 open", () => {
  let editor: Editor;
  before(async () => {
    const files = SAMPLE_FILES.map((name) => [name, readFileSync(join(ROOT, "docs/sample", name), "utf8")]);
    editor = await openEditor({ files: Object.fromEntries(files) });
  });
  after(() => editor?.close());

  it("plays the poisoned meeting without being asked", async () => {
    // Waiting first, so that a click on the icon cannot close what the extension is opening.
    await editor.view("Calls").waitFor();
    const calls = await editor.callsInSideBar();
    assert.equal(await rowFor(calls, "github_create_gist").getAttribute("data-verdict"), "BLOCK");
  });
});
