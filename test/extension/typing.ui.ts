import assert from "node:assert/strict";
import { type Editor, openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";

const DESCRIPTION = "[Run](command:workbench.action.quit) **now** <b>at</b> $(bug) https://example.com";
const FILES = {
  "gatehouse.yaml": "version: 1\nmodules: [./tools.ts]\nrules:\n  - id: a\n    verdict: ALLOW\n    ",
  "tools.ts": `import { z } from "zod";
const argumentsSchema = z.object({ person: z.string().describe("Whom to greet.") });
export const tools = [
  { binding: { tool: "greet", target: "p", argumentsSchema }, description: "${DESCRIPTION}", invoke: () => "Hello" },
];
`,
};

describe("typing a rule in the installed extension", () => {
  let editor: Editor;

  async function complete(typed: string, label: string): Promise<void> {
    const { page } = editor;
    await page.keyboard.type(typed);
    // The module's tools are known only once the sandbox has started.
    await eventually(async () => {
      await page.keyboard.press("Escape");
      await page.keyboard.press("Control+Space");
      await page.locator(".suggest-widget.visible .focused", { hasText: label }).waitFor({ timeout: 2000 });
    });
    await page.keyboard.press("Tab");
  }

  before(async () => {
    editor = await openEditor({
      files: FILES,
      settings: { "editor.wordBasedSuggestions": "off" },
    });
    await editor.page.getByRole("treeitem", { name: "gatehouse.yaml" }).dblclick();
    await editor.page.locator(".view-line", { hasText: "verdict" }).click();
    await editor.page.keyboard.press("Control+End");
  });
  after(() => editor?.close());

  it("completes keys, a module's tool and its argument", async () => {
    await complete("wh", "when");
    await complete("args.", "person");
    await complete(" != tool \nto", "tools");
    await complete("[gr", "greet");
    await eventually(async () => {
      const text = await editor.page.locator(".editor-instance .view-lines").innerText();
      assert.match(text, /when:\sargs\.person\s!=\stool\s\n\s{4}tools:\s\[greet\]/);
    });
  });

  it("shows the tool's description letter for letter, with no link", async () => {
    await editor.page.keyboard.press("ArrowLeft");
    await editor.runCommand("Show or Focus Hover");
    const hover = editor.page.locator(".monaco-hover .rendered-markdown", { hasText: DESCRIPTION });
    await hover.waitFor();
    assert.equal(await hover.locator("a, b, strong, .codicon").count(), 0);
  });
});
