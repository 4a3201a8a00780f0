// The commands that put Gatehouse's hooks into an agent's settings, and take them out.
import { relative } from "node:path";
import * as vscode from "vscode";
import type { ConnectMode } from "../../sandbox/agents/connect/command.js";
import { connectAgent, disconnectAgent } from "../../sandbox/agents/connect/connect.js";
import type { Connection } from "../../sandbox/agents/connect/connected.js";
import { AGENTS, AGENT_TITLES, type Agent, HOOK_FILES } from "../../sandbox/agents/names.js";
import { listOf, visible } from "../../sandbox/util/text.js";
import { plainText } from "../notify.js";
import type { Connections } from "./connections.js";
import { installLauncher } from "./launcher.js";
import { currentProject } from "./project.js";

const MODES: { label: ConnectMode; detail: string }[] = [
  { label: "enforce", detail: "A call that is not allowed does not run. You answer held calls in the panel" },
  { label: "audit-only", detail: "Nothing is enforced: calls are judged and shown, and none is stopped" },
];

export async function connect(connections: Connections, extensionFolder: string, given?: Agent): Promise<void> {
  const project = trustedProject("Connecting");
  const agent = given ?? (await pickAgent(AGENTS, await connections.refresh(), "Which agent should Gatehouse check?"));
  if (!agent) return;
  const placeHolder = `Should Gatehouse stop the calls of ${AGENT_TITLES[agent]} that it does not allow?`;
  const mode = (await vscode.window.showQuickPick(MODES, { placeHolder }))?.label;
  if (!mode) return;

  const launch = await installLauncher(extensionFolder);
  const { file, change, events, todo, notes } = connectAgent(project, agent, { launch, mode });
  await connections.refresh();
  const [name, hooks] = [relative(project, file), `hooks for ${listOf(events, "and")}`];
  const changed = {
    created: `Created ${name}, with ${hooks}.`,
    added: `Added ${hooks} to ${name}.`,
    updated: `Updated the ${hooks} in ${name}. The mode is ${mode}.`,
    none: `${name} already has these hooks, so nothing changed.`,
  }[change];
  const show: vscode.MessageItem = { title: "Show the Hooks" };
  // These are things left to do, and a notification would fold them away and then vanish.
  const detail = [changed, `Still to do: ${todo.join(" ")}`, ...notes.map(inEditorWords)].map(visible).join("\n\n");
  void vscode.window
    .showInformationMessage(
      `${AGENT_TITLES[agent]} is connected.`,
      { modal: true, detail },
      { title: "Done", isCloseAffordance: true },
      show,
    )
    .then((choice) => (choice === show ? vscode.window.showTextDocument(vscode.Uri.file(file)) : undefined));
}

export async function disconnect(connections: Connections, given?: Agent): Promise<void> {
  const project = trustedProject("Disconnecting");
  const connected = await connections.refresh();
  if (connected.length === 0) return void vscode.window.showInformationMessage("No agent is connected here.");
  const agents = connected.map(({ agent }) => agent);
  const agent = given ?? (await pickAgent(agents, connected, "Whose hooks should be taken out?"));
  if (!agent) return;

  const { file, change } = disconnectAgent(project, agent);
  await connections.refresh();
  const [name, restart] = [relative(project, file), `If ${AGENT_TITLES[agent]} is running, restart it.`];
  const changed = {
    deleted: `Removed ${name}, which held only the hooks of Gatehouse. ${restart}`,
    removed: `Removed the hooks of Gatehouse from ${name}. ${restart}`,
    none: `There are no hooks of Gatehouse in ${name}, so nothing changed.`,
  }[change];
  void vscode.window.showInformationMessage(plainText(changed));
}

function trustedProject(doing: string): string {
  if (!vscode.workspace.isTrusted)
    throw new Error(`${doing} an agent changes what it runs in this folder, so it needs a workspace that you trust.`);
  const project = currentProject();
  if (project === null) throw new Error("An agent's hooks belong to a project. Open its folder first.");
  return project;
}

async function pickAgent(agents: readonly Agent[], connected: readonly Connection[], placeHolder: string) {
  const items = agents.map((agent) => {
    const mode = connected.find((connection) => connection.agent === agent)?.mode;
    return {
      agent,
      label: AGENT_TITLES[agent],
      description: HOOK_FILES[agent] + (mode ? ` · connected, ${mode}` : ""),
    };
  });
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.agent;
}

/** A person who has only the extension has no `gatehouse` command. */
function inEditorWords(note: string): string {
  return note
    .replace("with gatehouse approve", "in the Calls panel")
    .replace("run gatehouse import", "use Import from mcp.json")
    .replace(/run gatehouse connect \w+/, "connect the agent too");
}
