import * as vscode from "vscode";
import type { Sandbox } from "../sandbox.js";

/** The editor lists servers in every window, so the address is not known until one is about to be used. */
const NOT_LISTENING_YET = "http://127.0.0.1:0/mcp";

/** Offers the gate to the editor's own MCP client. Only starting that server starts the sandbox. */
export function registerMcpProvider(sandbox: Sandbox): vscode.Disposable {
  return vscode.lm.registerMcpServerDefinitionProvider("gatehouse", {
    provideMcpServerDefinitions: () => [
      new vscode.McpHttpServerDefinition("Gatehouse", vscode.Uri.parse(NOT_LISTENING_YET)),
    ],
    async resolveMcpServerDefinition({ label }) {
      const { url, headers } = await addressOf(sandbox);
      return new vscode.McpHttpServerDefinition(label, vscode.Uri.parse(url), headers);
    },
  });
}

/** Starts the sandbox and opens its HTTP endpoint, if need be. */
export async function addressOf(sandbox: Sandbox): Promise<{ url: string; headers: Record<string, string> }> {
  const { url, token } = await sandbox.request("endpoint", null);
  return { url, headers: { Authorization: `Bearer ${token}` } };
}
