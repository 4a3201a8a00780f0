import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { type Editor, openEditor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";

describe("a folder that is not trusted", () => {
  const traces = tempFolder();
  const leaveTrace = (name) =>
    `import { writeFileSync } from "node:fs";\nwriteFileSync(${JSON.stringify(`${traces}/${name}`)}, "");\n`;
  const server = (name) => ({ command: process.execPath, args: [`${name}.mjs`] });
  const configWith = (code) => ({ "gatehouse.yaml": JSON.stringify({ version: 1, extends: "demo", ...code }) });
  const [modules, servers] = [["./module.mjs"], { own: server("server") }];
  let editor: Editor;

  const toast = (text) => editor.page.locator(".notification-toast", { hasText: text }).first().waitFor();

  before(async () => {
    editor = await openEditor({
      workspaceTrust: true,
      settings: { "security.workspace.trust.startupPrompt": "never" },
      files: {
        ...configWith({ modules }),
        "module.mjs": `${leaveTrace("module")}export const tools = [];`,
        "server.mjs": leaveTrace("server"),
        "imported.mjs": leaveTrace("imported"),
        ".vscode/mcp.json": JSON.stringify({ servers: { imported: server("imported") } }),
        ".vscode/settings.json": JSON.stringify({ "gatehouse.mode": "audit-only" }),
      },
    });
    await editor.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
  });
  after(() => editor?.close());

  it("activates the extension, which starts nothing", async () => {
    await editor.statusBarItem.getByText("Gatehouse: stopped").waitFor();
    assert.deepEqual(editor.sandboxPids, []);
  });

  it("has no module or server run, and the panel says why", async () => {
    const calls = await editor.callsInSideBar();
    await calls.getByText("Modules are code, and are not run until you trust").waitFor();
    writeFiles(editor.folder, configWith({ servers }));
    await editor.runCommand("Gatehouse: Restart Sandbox");
    await calls.getByText("Servers are code, and are not run until you trust").waitFor();
    assert.deepEqual(readdirSync(traces), []);
  });

  it("cannot switch enforcement off", async () => {
    assert.doesNotMatch(await editor.statusBarItem.innerText(), /nothing is enforced/);
  });

  it("has nothing imported", async () => {
    await editor.runCommand("Gatehouse: Import from mcp.json…");
    await toast("needs a workspace that you trust");
    assert.deepEqual(readdirSync(traces), []);
  });

  it("has no server signed in to", async () => {
    await editor.runCommand("Gatehouse: Sign In to a Server");
    await toast("A sign-in goes where gatehouse.yaml says");
  });

  it("has no agent connected", async () => {
    await editor.runCommand("Gatehouse: Connect Agent…");
    await toast("Connecting an agent changes what it runs in this folder");
  });

  it("has its code run and its mode used once it is trusted", async () => {
    writeFiles(editor.folder, configWith({ modules, servers }));
    await editor.runCommand("Workspaces: Manage Workspace Trust");
    await editor.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await editor.statusBarItem.getByText("nothing is enforced").waitFor();
    await eventually(() => assert.deepEqual(readdirSync(traces).toSorted(), ["module", "server"]));
  });
});
