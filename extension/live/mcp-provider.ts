import * as vscode from "vscode";
import type { Sandbox } from "../sandbox.js";
import { ToolsVersion } from "./tools-version.js";

/** The editor lists servers in every window, so the address is not known until one is about to be used. */
const NOT_LISTENING_YET = "http://127.0.0.1:0/mcp";
const KEPT_AS = "toolsVersion";

/** Offers the gate to the editor's own MCP client. Only starting that server starts the sandbox. */
export function registerMcpProvider(sandbox: Sandbox, kept: vscode.Memento): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const version = new ToolsVersion(kept.get(KEPT_AS, "unlisted"), (latest) => {
    void kept.update(KEPT_AS, latest);
    changed.fire();
  });
  return vscode.Disposable.from(
    changed,
    sandbox.on(
      "config",
      ({ tools, servers }) => servers.every(({ state }) => state !== "starting") && version.listed(tools),
    ),
    sandbox.on("clients", ({ clients }) => clients.length === 0 && version.inUse(false)),
    sandbox.onStatus(({ state }) => (state === "stopped" || state === "crashed") && version.inUse(false)),
    vscode.lm.registerMcpServerDefinitionProvider("gatehouse", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => [
        new vscode.McpHttpServerDefinition("Gatehouse", vscode.Uri.parse(NOT_LISTENING_YET), {}, version.current),
      ],
      async resolveMcpServerDefinition({ label }) {
        version.inUse(true);
        const { url, headers } = await addressOf(sandbox);
        return new vscode.McpHttpServerDefinition(label, vscode.Uri.parse(url), headers, version.current);
      },
    }),
  );
}

/** Starts the sandbox and opens its HTTP endpoint, if need be. */
export async function addressOf(sandbox: Sandbox): Promise<{ url: string; headers: Record<string, string> }> {
  const { url, token } = await sandbox.request("endpoint", null);
  return { url, headers: { Authorization: `Bearer ${token}` } };
}
