// Where editors and agents list their servers.
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Agent } from "../agents/names.js";

/** From a project's folder, in the order in which they are tried. */
export const PROJECT_FILES = [
  ".vscode/mcp.json",
  ".mcp.json",
  ".cursor/mcp.json",
  "mcp.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".github/mcp.json",
];

/** Those that hold in every project of this user. */
export function userFiles(): { agent: Agent; file: string }[] {
  return [
    { agent: "claude", file: resolve(homeOf("CLAUDE_CONFIG_DIR", ""), ".claude.json") },
    { agent: "codex", file: resolve(homeOf("CODEX_HOME", ".codex"), "config.toml") },
    { agent: "copilot", file: resolve(homeOf("COPILOT_HOME", ".copilot"), "mcp-config.json") },
    { agent: "gemini", file: resolve(homeOf("GEMINI_CLI_HOME", ""), ".gemini/settings.json") },
  ];
}

function homeOf(variable: string, usual: string): string {
  return process.env[variable] || join(homedir(), usual);
}

/** The folder in which a file's servers are started. It is above a folder of settings. */
export function workspaceOf(file: string, project: string): string {
  if (userFiles().some((known) => known.file === file)) return project;
  const folder = dirname(file);
  return /^\.(?:vscode|cursor|codex|gemini|github)$/.test(basename(folder)) ? dirname(folder) : folder;
}
