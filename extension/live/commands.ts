import type * as vscode from "vscode";
import type { LiveForm } from "../panel/messages.js";
import type { Sandbox } from "../sandbox.js";
import type { CallsView } from "../views/calls.js";
import { TreeNode } from "../views/tree.js";
import { copyClientConfiguration } from "./client-configuration.js";
import { chooseMode } from "./mode.js";

export function liveCommands(sandbox: Sandbox, calls: CallsView, log: vscode.LogOutputChannel) {
  const opening = (form: LiveForm) => async (target?: unknown) => {
    const tool = target instanceof TreeNode ? target.id : target;
    await Promise.all([sandbox.start(), calls.openLiveForm(form, typeof tool === "string" ? tool : undefined)]);
  };
  return {
    userSaid: opening("userSaid"),
    callTool: opening("callTool"),
    reviewDefinition: opening("definition"),
    copyClientConfiguration: () => copyClientConfiguration(sandbox),
    importServers: async (target?: unknown) =>
      (await import("./import-servers.js")).importFromMcpJson(target, sandbox, log),
    acceptImport: async () => (await import("./import-preview.js")).acceptPreview(),
    chooseMode,
  };
}
