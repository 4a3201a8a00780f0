import * as vscode from "vscode";
import type { Sandbox } from "../sandbox.js";
import { addressOf } from "./mcp-provider.js";

const FORMATS = [
  { key: "mcpServers", label: "mcpServers", detail: "For Claude Code, Cursor and most other agents" },
  { key: "servers", label: "VS Code", detail: "For the mcp.json of another window. This one has the server already" },
];

/** Copies an entry by which another agent reaches this workspace's gate. */
export async function copyClientConfiguration(sandbox: Sandbox): Promise<void> {
  const format = await vscode.window.showQuickPick(FORMATS, { placeHolder: "Which format does the client read?" });
  if (!format) return;
  const gatehouse = { type: "http", ...(await addressOf(sandbox)) };
  await vscode.env.clipboard.writeText(`${JSON.stringify({ [format.key]: { gatehouse } }, null, 2)}\n`);
  void vscode.window.showInformationMessage(
    "Copied. It works while this workspace's sandbox runs. It holds the gate's token, so do not commit it.",
  );
}
