import * as vscode from "vscode";
import type { Connection } from "../../sandbox/agents/connect/connected.js";
import { AGENT_TITLES, type Agent, HOOK_FILES } from "../../sandbox/agents/names.js";
import type { AgentConversation } from "../../sandbox/editor/agent-conversations.js";
import type { AgentCalls } from "../agents/agent-calls.js";
import type { Connections } from "../agents/connections.js";
import { currentProject } from "../agents/project.js";
import { plainText } from "../notify.js";
import { TreeNode, icon, registerTree } from "./tree.js";

const LISTED = 30;

export class AgentNode extends TreeNode {
  readonly agent: Agent;

  constructor({ agent, file, mode, isStale }: Connection) {
    const stale = `Its hooks name a program that is gone, so ${mode === "enforce" ? "every call is stopped" : "nothing is recorded"}. Click to connect again.`;
    super(AGENT_TITLES[agent], {
      id: `agent:${agent}`,
      description: isStale ? "hooks are broken: connect again" : `connected, ${mode}`,
      tooltip: isStale ? stale : `Its hooks are in ${HOOK_FILES[agent]}.`,
      contextValue: "agent",
      iconPath: isStale ? icon("warning", "list.errorForeground") : icon("plug"),
      command: isStale
        ? { command: "gatehouse.connectAgent", title: "Connect" }
        : { command: "vscode.open", title: "Open", arguments: [vscode.Uri.file(file)] },
    });
    this.agent = agent;
  }
}

export class ConversationNode extends TreeNode {
  readonly conversation: AgentConversation;

  constructor(conversation: AgentConversation, held: number) {
    const { title, agent, modifiedAt, hooked, transcript } = conversation;
    const how = hooked ? "Its calls were judged as they happened." : "It ran without Gatehouse. Click to review it.";
    super(plainText(title) || "No message seen", {
      id: hooked?.id ?? transcript,
      description: [held > 0 && `${held} waiting`, plainText(agent), when(modifiedAt)].filter(Boolean).join(" · "),
      tooltip: [plainText(title), `${plainText(agent)}, ${new Date(modifiedAt).toLocaleString()}`, how]
        .join("\n")
        .trim(),
      contextValue: transcript === undefined ? "conversation" : "transcript",
      iconPath: held > 0 ? icon("person", "list.warningForeground") : icon(hooked ? "shield" : "comment-discussion"),
    });
    this.conversation = conversation;
    this.command = { command: "gatehouse.openConversation", title: "Open", arguments: [conversation] };
  }
}

/** The project's connected agents, and its latest conversations. Nothing is read until the view is first shown. */
export function registerConversationsTree(connections: Connections, calls: AgentCalls) {
  let listing: Promise<AgentConversation[]> | undefined;
  const known = new Set<string>();

  async function list(): Promise<AgentConversation[]> {
    const project = currentProject();
    const { agentConversations } = await import("../../sandbox/editor/agent-conversations.js");
    return project === null ? [] : agentConversations(project, LISTED);
  }

  const tree = registerTree("gatehouse.conversations", async () => {
    const conversations = await (listing ??= list());
    const heldIn = (id?: string): number => calls.held.filter(({ conversation }) => conversation.id === id).length;
    return [
      ...connections.all.map((connection) => new AgentNode(connection)),
      ...conversations.map((conversation) => new ConversationNode(conversation, heldIn(conversation.hooked?.id))),
    ];
  });

  function refresh(): void {
    listing = undefined;
    tree.refresh();
  }

  const listeners = vscode.Disposable.from(
    tree,
    connections.onChange(() => tree.refresh()),
    calls.onAdded((entries) => {
      const before = known.size;
      for (const { row } of entries) known.add(row.conversation.id);
      if (known.size > before) refresh();
      else tree.refresh();
    }),
  );
  return { refresh, dispose: () => void listeners.dispose() };
}

function when(time: number): string {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString(undefined, { timeStyle: "short" })
    : date.toLocaleDateString(undefined, { month: "short", day: "numeric" });
}
