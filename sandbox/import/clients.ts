// Which editor or agent a file belongs to, and how that client's reading of it differs from the others'.
import { sep } from "node:path";
import { textOf } from "../agents/loose-json.js";
import type { JsonObject } from "../util/json.js";
import { userFiles } from "./places.js";

export interface Client {
  title: string;
  /** By a file's path, with / between its parts. */
  owns?: RegExp;
  /** Which of ${env:NAME}, ${NAME}, $NAME, {env:NAME} and an editor's own, such as ${workspaceFolder}, it fills. */
  fills: readonly ("env" | "braced" | "bare" | "undollared" | "editor")[];
  /** It reads ~ at the start of an argument as the home folder. */
  expandsArgs?: boolean;
  /** How many of the unit of its `timeout` make a second. */
  perSecond?: number;
}

// Several clients read a .mcp.json, so it may be in the words of any of them.
const SHARED = ["env", "braced", "editor"] as const;

const TABLE = {
  codex: { title: "Codex", owns: /\.toml$/i, fills: [], perSecond: 1 },
  claude: { title: "Claude Code", owns: /\/\.(?:claude|mcp)\.json$/, fills: SHARED, perSecond: 1000 },
  desktop: { title: "Claude Desktop", owns: /\/claude_desktop_config\.json$/, fills: [] },
  cline: {
    title: "Cline or Roo Code",
    owns: /\/(?:\.roo\/mcp|(?:cline_)?mcp_settings)\.json$/,
    fills: ["env", "editor"],
    perSecond: 1,
  },
  copilot: {
    title: "Copilot CLI",
    owns: /\/(?:\.github\/mcp|mcp-config)\.json$/,
    fills: [...SHARED, "bare"],
    perSecond: 1000,
  },
  cursor: { title: "Cursor", owns: /\/\.cursor\/mcp\.json$/, fills: SHARED, expandsArgs: true },
  gemini: { title: "Gemini CLI", owns: /\/\.gemini\/settings\.json$/, fills: ["braced", "bare"], perSecond: 1000 },
  opencode: { title: "OpenCode", owns: /\/opencode\.jsonc?$/, fills: ["undollared"], perSecond: 1000 },
  vscode: {
    title: "VS Code",
    owns: /\/(?:\.vscode|User(?:\/profiles\/[^/]+)?)\/(?:mcp|settings)\.json$|\.code-workspace$|devcontainer\.json$/,
    fills: ["env", "editor"],
    expandsArgs: true,
  },
  windsurf: { title: "Windsurf", owns: /\/mcp_config\.json$/, fills: SHARED },
  zed: { title: "Zed", owns: /\/\.?zed\/settings\.json$/i, fills: [] },
  unknown: { title: "its client", fills: SHARED, expandsArgs: true },
} satisfies Record<string, Client>;

export type ClientName = keyof typeof TABLE;
export const CLIENTS: Record<ClientName, Client> = TABLE;

export function clientOf(file: string, settings: JsonObject): ClientName {
  const path = file.replaceAll(sep, "/");
  const owner =
    userFiles().find((known) => known.file === file)?.agent ??
    (Object.keys(CLIENTS) as ClientName[]).find((name) => CLIENTS[name].owns?.test(path));
  if (owner) return owner;
  if (settings["context_servers"]) return "zed";
  return textOf(settings["$schema"]).includes("opencode.ai") ? "opencode" : "unknown";
}
