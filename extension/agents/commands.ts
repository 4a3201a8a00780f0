import * as vscode from "vscode";
import type { AgentConversation } from "../../sandbox/editor/agent-conversations.js";
import type { Logs } from "../logs.js";
import type { Sandbox } from "../sandbox.js";
import type { CallsView } from "../views/calls.js";
import { AgentNode, ConversationNode } from "../views/conversations-tree.js";
import type { Connections } from "./connections.js";
import { currentProject } from "./project.js";
import { reviewTranscript } from "./review.js";

interface Parts {
  extensionFolder: string;
  sandbox: Sandbox;
  logs: Logs;
  calls: CallsView;
  connections: Connections;
}

export function agentCommands({ extensionFolder, sandbox, logs, calls, connections }: Parts) {
  const agentOf = (target: unknown) => (target instanceof AgentNode ? target.agent : undefined);
  const review = (file?: vscode.Uri) => reviewTranscript(sandbox, logs, calls, file);

  /** What the hooks recorded is what happened, so it comes before a review. */
  async function openConversation(target?: unknown): Promise<void> {
    const { hooked, transcript } = (target ?? {}) as Partial<AgentConversation>;
    if (!hooked) return transcript === undefined ? undefined : review(vscode.Uri.file(transcript));
    const rows = logs.agents.entries.filter(({ file }) => file === hooked.log).map(({ row }) => row);
    const wanted = logs.agents.held.find((row) => rows.includes(row)) ?? rows.at(-1);
    if (wanted) return calls.showInWorkspace(wanted.id);
    await logs.open(hooked.log);
    await calls.show();
  }

  return {
    connectAgent: async (target?: unknown) =>
      (await import("./connect.js")).connect(connections, extensionFolder, agentOf(target)),

    disconnectAgent: async (target?: unknown) =>
      (await import("./connect.js")).disconnect(connections, agentOf(target)),

    reviewTranscript(target?: unknown): Promise<void> {
      const file = target instanceof ConversationNode ? target.conversation.transcript : undefined;
      return review(file ? vscode.Uri.file(file) : target instanceof vscode.Uri ? target : undefined);
    },

    openConversation,

    async reviewLastConversation(): Promise<void> {
      const project = currentProject();
      const { agentConversations } = await import("../../sandbox/editor/agent-conversations.js");
      const [last] = project === null ? [] : await agentConversations(project, 1);
      if (last) return openConversation(last);
      const why =
        project === null
          ? "Open a project's folder to review its last conversation."
          : "No conversation with an agent was found for this project.";
      void vscode.window
        .showInformationMessage(why, "Choose a File…")
        .then((choice) => choice && vscode.commands.executeCommand("gatehouse.reviewTranscript"));
    },
  };
}
