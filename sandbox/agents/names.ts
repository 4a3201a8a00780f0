export const AGENTS = ["claude", "codex", "copilot", "gemini", "vscode"] as const;
export type Agent = (typeof AGENTS)[number];

export const AGENT_TITLES: Record<Agent, string> = {
  claude: "Claude Code",
  codex: "Codex",
  copilot: "Copilot CLI",
  gemini: "Gemini CLI",
  vscode: "VS Code",
};

/** Where `connect` puts each agent's hooks, from the project's folder. */
export const HOOK_FILES: Record<Agent, string> = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  copilot: ".github/hooks/gatehouse.json",
  gemini: ".gemini/settings.json",
  vscode: ".github/hooks/gatehouse-vscode.json",
};
