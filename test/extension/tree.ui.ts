import { buildSync } from "esbuild";
import { ROOT } from "../support/checkout.ts";
import { type Editor, openEditor } from "../support/editor.ts";

const MANIFEST = {
  name: "trees",
  publisher: "test",
  version: "1.0.0",
  engines: { vscode: "^1.90.0" },
  main: "main.js",
  activationEvents: ["onStartupFinished"],
  contributes: { views: { gatehouse: [{ id: "trees.hasty", name: "Hasty" }] } },
};

/** Its rows change as soon as the editor has asked for them, as those of Tools do when a server comes up just then. */
const HASTY_TREE = `import { window } from "vscode";
import { TreeNode, registerTree } from "./extension/views/tree.ts";
export function activate() {
  let label = "starting";
  const tree = registerTree("trees.hasty", () => {
    setImmediate(() => {
      if (label === "running") return;
      label = "running";
      tree.refresh();
    });
    return [new TreeNode(label, {})];
  });
  window.setStatusBarMessage("The tree is registered.");
}`;

describe("a tree in the side bar", () => {
  let editor: Editor;
  after(() => editor?.close());

  it("shows a change that comes while it is drawn for the first time", async () => {
    const stdin = { contents: HASTY_TREE, resolveDir: ROOT };
    const { outputFiles } = buildSync({ stdin, bundle: true, platform: "node", external: ["vscode"], write: false });
    editor = await openEditor({
      companion: { "package.json": JSON.stringify(MANIFEST), "main.js": outputFiles[0].text },
    });
    await editor.page.locator(".statusbar-item", { hasText: "The tree is registered." }).waitFor();
    await editor.runCommand("Gatehouse: Focus on Hasty View");
    await editor.view("Hasty").getByRole("treeitem", { name: "running" }).waitFor();
  });
});
