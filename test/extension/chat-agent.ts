// A second extension that calls tools through VS Code's own MCP client, as chat does.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Editor } from "../support/editor.js";
import { eventually } from "../support/eventually.js";

export const CHAT_AGENT = {
  "package.json": JSON.stringify({
    name: "agent",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "^1.101.0" },
    main: "./main.js",
    contributes: { commands: [{ command: "agent.call", title: "Agent: Call" }] },
  }),
  "main.js": `const { readFileSync, writeFileSync } = require("node:fs");
const { commands, lm, workspace } = require("vscode");
const file = (name) => workspace.workspaceFolders[0].uri.fsPath + "/" + name;

async function call({ tool, input }) {
  await commands.executeCommand("workbench.mcp.startServer", "gatehouse.mcp-gatehouse/Gatehouse", { waitForLiveTools: true });
  let found;
  for (let tries = 0; tries < 200 && !(found = lm.tools.find(({ name }) => name.endsWith("_" + tool))); tries++)
    await new Promise((resolve) => setTimeout(resolve, 100));
  if (!found) throw new Error("VS Code lists no such tool.");
  const { content } = await lm.invokeTool(found.name, { input });
  return { result: content.map(({ value }) => value).join("") };
}

exports.activate = () =>
  commands.registerCommand("agent.call", async () => {
    const answer = await call(JSON.parse(readFileSync(file("call.json"), "utf8"))).catch(({ message }) => ({ error: message }));
    writeFileSync(file("answer.json"), JSON.stringify(answer));
  });
`,
};

export async function agentCalls(editor: Editor, tool: string, input): Promise<{ result?: string; error?: string }> {
  const answer = join(editor.folder!, "answer.json");
  rmSync(answer, { force: true });
  writeFileSync(join(editor.folder!, "call.json"), JSON.stringify({ tool, input }));
  await editor.runCommand("Agent: Call");
  // Outside chat, VS Code asks in a dialog before each call.
  const confirm = editor.page.locator(".monaco-dialog-box").getByRole("button", { name: /^(Yes|Allow)/ });
  return eventually(async () => {
    if (await confirm.isVisible()) await confirm.click();
    return JSON.parse(readFileSync(answer, "utf8"));
  }, 60_000);
}
