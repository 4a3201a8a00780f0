// Wires the extension together. Nothing is started until a view or a command needs it.
// What needs a package (zod, YAML, Ajv, CEL) is reached by `import()`, so that activation evaluates none.
import * as vscode from "vscode";
import type { CallRow } from "../sandbox/record/row.js";
import { AgentCalls } from "./agents/agent-calls.js";
import { agentCommands } from "./agents/commands.js";
import { Connections } from "./agents/connections.js";
import { registerApprovalNotice } from "./approval-notice.js";
import { auditCommands } from "./audit-commands.js";
import { registerConfigWatcher } from "./config-watcher.js";
import { debugCommands, registerDebugger } from "./debug/register.js";
import { registerDenialActions } from "./fixes/denial-actions.js";
import { Offers } from "./fixes/offers.js";
import { registerHoleActions } from "./holes/hole-actions.js";
import { Holes } from "./holes/holes.js";
import { registerLanguage } from "./language/register.js";
import { liveCommands } from "./live/commands.js";
import { registerMcpProvider } from "./live/mcp-provider.js";
import { SignIns } from "./live/sign-in.js";
import { Logs } from "./logs.js";
import { registerLongHistoryNotice } from "./long-history-notice.js";
import { showError } from "./notify.js";
import type { SandboxStatus } from "./panel/messages.js";
import { Replays } from "./replays.js";
import { Sandbox } from "./sandbox.js";
import { createStarterFiles } from "./starter.js";
import { registerTesting } from "./testing/register.js";
import { CallsView } from "./views/calls.js";
import { registerConversationsTree } from "./views/conversations-tree.js";
import { registerScenariosTree } from "./views/scenarios-tree.js";
import { registerStatusBar } from "./views/status-bar.js";
import { registerToolsTree } from "./views/tools-tree.js";
import { workshopCommands } from "./workshop/commands.js";

/** What other extensions, and the tests, can read. */
export interface GatehouseApi {
  status(): SandboxStatus;
  pid(): number | undefined;
  rows(): CallRow[];
}

export function activate(context: vscode.ExtensionContext): GatehouseApi {
  const log = vscode.window.createOutputChannel("Gatehouse", { log: true });
  const sandbox = new Sandbox(context, log);
  const agentCalls = new AgentCalls(context.workspaceState);
  const connections = new Connections(context.extensionPath);
  const conversations = registerConversationsTree(connections, agentCalls);
  const logs = new Logs(sandbox, agentCalls);
  const offers = new Offers(sandbox, logs);
  const holes = new Holes(sandbox);
  const calls = new CallsView(context.extensionUri, sandbox, logs, offers);
  const replays = new Replays(sandbox, logs, calls, context.workspaceState);
  const signIns = new SignIns(sandbox);

  const commands: Record<string, (target?: unknown) => unknown> = {
    start: () => sandbox.start(),
    stop: () => sandbox.stop(),
    restart: () => sandbox.restart(),
    replay: (target) => replays.play(target),
    openCalls: () => calls.openInEditor(),
    showLog: () => log.show(),
    init: createStarterFiles,
    showWaiting: () => calls.showInWorkspace(logs.waiting[0]),
    refreshConversations: conversations.refresh,
    signIn: (target) => signIns.signIn(target),
    signOut: (target) => signIns.signOut(target),
    ...agentCommands({ extensionFolder: context.extensionPath, sandbox, logs, calls, connections }),
    ...auditCommands(sandbox, logs, calls),
    ...workshopCommands(context, sandbox),
    ...debugCommands(logs),
    ...liveCommands(sandbox, calls, log),
  };

  context.subscriptions.push(
    sandbox,
    log,
    agentCalls,
    connections,
    conversations,
    vscode.window.registerWebviewViewProvider(CallsView.id, calls),
    vscode.window.registerWebviewPanelSerializer(CallsView.tabId, calls),
    registerScenariosTree(replays),
    registerToolsTree(sandbox),
    registerStatusBar(sandbox, logs, connections),
    registerApprovalNotice(sandbox, logs, calls),
    registerLongHistoryNotice(sandbox, logs),
    registerConfigWatcher(sandbox),
    registerLanguage(sandbox),
    signIns,
    holes,
    registerHoleActions(holes, sandbox),
    registerDenialActions(sandbox, logs, calls, offers),
    registerTesting(replays, holes),
    registerMcpProvider(sandbox, context.workspaceState),
    registerDebugger(sandbox, logs, calls),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`gatehouse.${name}`, (target?: unknown) =>
        Promise.resolve(target).then(run).catch(showError),
      ),
    ),
  );

  agentCalls.follow().catch(showError);
  connections.mend().catch(showError);
  const opening = vscode.workspace.getConfiguration("gatehouse").get<string>("replayOnOpen");
  if (opening) replays.play(opening).catch(showError);

  return { status: () => sandbox.status, pid: () => sandbox.pid, rows: () => logs.shown.rows() };
}
