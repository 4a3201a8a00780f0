// Where editors and agents list their servers.
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { objectsOf, textOf } from "../agents/loose-json.js";
import type { Agent } from "../agents/names.js";
import type { JsonObject } from "../util/json.js";

/** From a project's folder, in the order in which they are tried. */
export const PROJECT_FILES = [
  ".vscode/mcp.json",
  ".mcp.json",
  ".cursor/mcp.json",
  "mcp.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".github/mcp.json",
  ".roo/mcp.json",
  "opencode.json",
  "opencode.jsonc",
];

/** Tried after those. Many projects have these, and few list a server there. */
export const EDITOR_FILES = [".zed/settings.json", ".vscode/settings.json", ".devcontainer/devcontainer.json"];

/** Other clients' files that hold in every project, wherever the system keeps them. */
const USER_FILE =
  /\/(?:\.claude|claude_desktop_config|mcp_config|(?:cline_)?mcp_settings|User(?:\/profiles\/[^/]+)?\/(?:mcp|settings)|[Zz]ed\/settings|\.config\/opencode\/opencode)\.jsonc?$/;

/** Those that hold in every project of this user. */
export function userFiles(): { agent: Agent; file: string }[] {
  return [
    { agent: "claude", file: resolve(homeOf("CLAUDE_CONFIG_DIR", ""), ".claude.json") },
    { agent: "codex", file: resolve(homeOf("CODEX_HOME", ".codex"), "config.toml") },
    { agent: "copilot", file: resolve(homeOf("COPILOT_HOME", ".copilot"), "mcp-config.json") },
    { agent: "gemini", file: resolve(homeOf("GEMINI_CLI_HOME", ""), ".gemini/settings.json") },
  ];
}

export function userFileOf(agent: Agent): string {
  return userFiles().find((known) => known.agent === agent)!.file;
}

export function claudeSettingsFile(): string {
  return resolve(homeOf("CLAUDE_CONFIG_DIR", ".claude"), "settings.json");
}

function homeOf(variable: string, usual: string): string {
  return process.env[variable] || join(homedir(), usual);
}

/** The folder in which a file's servers are started. It is above a folder of settings. */
export function workspaceOf(file: string, settings: JsonObject, project: string): string {
  if (userFiles().some((known) => known.file === file) || USER_FILE.test(file.replaceAll(sep, "/"))) return project;
  const [first] = Object.values(foldersOf(file, settings));
  if (first !== undefined) return first;
  const folder = dirname(file).replace(/([\\/]\.devcontainer)[\\/][^\\/]+$/, "$1");
  const isSettings = /^\.(?:vscode|cursor|codex|gemini|github|copilot|roo|zed|opencode|devcontainer)$/;
  const above = isSettings.test(basename(folder)) ? dirname(folder) : folder;
  return above !== folder && above === resolve(homedir()) ? project : above;
}

/** Those of a .code-workspace, by name. */
export function foldersOf(file: string, { folders }: JsonObject): Record<string, string> {
  return Object.fromEntries(
    objectsOf(folders).map(({ name, path }) => {
      const folder = resolve(dirname(file), textOf(path));
      return [textOf(name) || basename(folder), folder];
    }),
  );
}
