// What the user still has to do, or to know, once the hooks are written.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { DEMO_CONFIG, findConfig } from "../../config/locate.js";
import { listOf } from "../../util/text.js";
import { unlessBroken } from "../../yaml/problem.js";
import { AGENTS, AGENT_TITLES, type Agent, HOOK_FILES } from "../names.js";
import type { ConnectMode, Launch } from "./command.js";
import { connectedAgents } from "./connected.js";
import type { HookFile } from "./hook-file.js";
import { obstaclesFor } from "./obstacles.js";
import { unreadableParts } from "./unreadable.js";

const FIRST_STEPS: Record<Agent, string> = {
  claude: "Restart Claude Code, and trust this folder if it asks.",
  codex:
    "Restart Codex, trust this folder, and trust the hooks under /hooks. It runs no new or changed hook until then.",
  copilot: "Restart Copilot CLI, and trust this folder. It runs a project's hooks only then.",
  gemini: "Restart Gemini CLI, and trust this folder. It runs a project's hooks only then.",
  vscode: "Start a new chat in VS Code, and trust this workspace. It runs a project's hooks only then.",
};

/** Whose files of hooks each agent runs. VS Code runs Claude Code's too, but only under chat.useClaudeHooks. */
const RUNS: Partial<Record<Agent, Agent[]>> = {
  copilot: ["copilot", "claude", "vscode"],
  vscode: ["vscode", "copilot"],
};

/** Where npx, pnpm dlx, yarn dlx and bunx keep a package. */
const RUNNER_CACHE = /[\\/](?:_npx|pnpm(?:-cache)?[\\/]dlx|dlx-\d+|bunx-[^\\/]+)[\\/]/;

export function todoFor(project: string, agent: Agent, written: HookFile): string[] {
  return [...unreadableParts(written, agent), ...obstaclesFor(project, agent), FIRST_STEPS[agent]];
}

export function notesFor(project: string, agent: Agent, mode: ConnectMode, { script }: Launch): string[] {
  const isHome = existsSync(homedir()) && realpathSync.native(homedir()) === project;
  return [
    mode === "enforce"
      ? "When a call is held, answer it with gatehouse approve."
      : "Nothing is enforced: calls are judged and recorded, and none is stopped.",
    ...mixedModes(project, agent, mode),
    unlessBroken(() => findConfig(project)) === DEMO_CONFIG &&
      "There is no gatehouse.yaml, so presets judge the agent's own tools, and no MCP tool is bound. To bind those, run gatehouse import.",
    RUNNER_CACHE.test(script) &&
      `The hooks run Gatehouse from the cache of npx or its like. Once that is cleared, ${mode === "enforce" ? "every call is stopped" : "nothing is recorded"}. Install Gatehouse, and connect again.`,
    isHome && `This is your home folder, so ${AGENT_TITLES[agent]} may run these hooks in every project.`,
    `${HOOK_FILES[agent]} now holds paths of this machine. If you commit it, each teammate has to run gatehouse connect ${agent}.`,
  ].filter((note) => note !== false);
}

function mixedModes(project: string, agent: Agent, mode: ConnectMode): string[] {
  const others = connectedAgents(project).filter((other) => other.mode !== mode);
  return others.flatMap((other) => {
    const readers = AGENTS.filter((reader) => [agent, other.agent].every((one) => RUNS[reader]?.includes(one)));
    if (readers.length === 0) return [];
    const names = listOf(
      readers.map((reader) => AGENT_TITLES[reader]),
      "and",
    );
    return `The mode in ${HOOK_FILES[other.agent]} is ${other.mode}. Both files run in ${names}, where a call can be stopped by the one that enforces.`;
  });
}
