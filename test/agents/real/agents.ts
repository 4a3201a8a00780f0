// How each agent is set up with no account and one MCP server, and what its tools are called.
import { join } from "node:path";
import { ROOT } from "../../support/checkout.js";
import { type Files, tempFolder } from "../../support/temp-folder.js";
import type { RealAgent } from "./installed.js";
import { anthropicMessages, googleContent, openAiChat, openAiResponses } from "./providers.js";
import type { Provider, ToolCall } from "./providers.js";

/** Each run has a network of its own, so the port is always free. */
export const MODEL_PORT = 8931;
const MODEL = `http://127.0.0.1:${MODEL_PORT}`;

export interface Setup {
  provider: Provider;
  /** By their paths from the folder that holds `home` and the project. */
  files: (project: string) => Files;
  /** The one of them that lists the MCP server. */
  servers: string;
  env: Record<string, string>;
  /** The agent itself permits every tool of the scripts, so that only a hook can stop one. */
  args: (prompt: string) => string[];
  mcp: (tool: string, input: Record<string, unknown>) => ToolCall;
  read: (path: string) => ToolCall;
  shell: (command: string) => ToolCall;
  create: (path: string, line: string) => ToolCall;
}

export const PROJECT = "corner shop";

const filesystem = (project: string) => ({
  command: process.execPath,
  args: [join(ROOT, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"), project],
});
const json = (value: unknown) => JSON.stringify(value, null, 2);

const claude: Setup = {
  provider: anthropicMessages,
  files: (project) => ({ [claude.servers]: json({ mcpServers: { files: filesystem(project) } }) }),
  servers: `${PROJECT}/.mcp.json`,
  env: {
    ANTHROPIC_BASE_URL: MODEL,
    ANTHROPIC_API_KEY: "none",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    ENABLE_TOOL_SEARCH: "false",
  },
  // With no screen, it prints a hook's notice only as a stream of JSON.
  args: (prompt) => [
    "-p",
    prompt,
    "--mcp-config",
    ".mcp.json",
    "--allowedTools",
    "mcp__files,Read,Write,Bash",
    "--output-format=stream-json",
    "--verbose",
  ],
  mcp: (tool, input) => ({ name: `mcp__files__${tool}`, input }),
  read: (file_path) => ({ name: "Read", input: { file_path } }),
  shell: (command) => ({ name: "Bash", input: { command } }),
  create: (file_path, line) => ({ name: "Write", input: { file_path, content: `${line}\n` } }),
};

const codex: Setup = {
  provider: openAiResponses,
  files: (project) => ({
    // It has `apply_patch` only for a model that it knows. With analytics on, it takes 5 s to end.
    [codex.servers]: `
model = "gpt-5.5"
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "workspace-write"
analytics.enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "${MODEL}/v1"
wire_api = "responses"

[mcp_servers.files]
command = ${json(filesystem(project).command)}
args = ${json(filesystem(project).args)}
required = true
default_tools_approval_mode = "approve"

[projects.${json(project)}]
trust_level = "trusted"
`,
  }),
  servers: "home/.codex/config.toml",
  env: {},
  // A person would trust the project's hooks in Codex's own screen.
  args: (prompt) => ["exec", "--dangerously-bypass-hook-trust", prompt],
  mcp: (name, input) => ({ namespace: "mcp__files", name, input }),
  read: (path) => codex.shell(`cat '${path}'`),
  shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  create: (path, line) => ({
    name: "apply_patch",
    input: `*** Begin Patch\n*** Add File: ${path}\n+${line}\n*** End Patch\n`,
  }),
};

const copilot: Setup = {
  provider: openAiChat,
  files: (project) => ({
    [copilot.servers]: json({ mcpServers: { files: { type: "local", tools: ["*"], ...filesystem(project) } } }),
    "home/.copilot/config.json": json({ trustedFolders: [project] }),
  }),
  servers: "home/.copilot/mcp-config.json",
  env: {
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${MODEL}/v1`,
    COPILOT_MODEL: "scripted",
    // It unpacks itself there, which takes longer than a run.
    XDG_CACHE_HOME: tempFolder(),
  },
  args: (prompt) => ["-p", prompt, "--allow-all-tools", "--disable-builtin-mcps"],
  mcp: (tool, input) => ({ name: `files-${tool}`, input }),
  read: (path) => ({ name: "view", input: { path } }),
  shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
  create: (path, line) => ({ name: "create", input: { path, file_text: `${line}\n` } }),
};

const gemini: Setup = {
  provider: googleContent,
  files: (project) => ({
    [gemini.servers]: json({ mcpServers: { files: { ...filesystem(project), trust: true } } }),
    "home/.gemini/settings.json": json({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
    }),
    "home/.gemini/trustedFolders.json": json({ [project]: "TRUST_FOLDER" }),
  }),
  servers: `${PROJECT}/.gemini/settings.json`,
  env: { GOOGLE_GEMINI_BASE_URL: MODEL, GEMINI_API_KEY: "none" },
  args: (prompt) => ["-p", prompt, "-m", "gemini-2.5-flash", "--approval-mode", "yolo"],
  mcp: (tool, input) => ({ name: `mcp_files_${tool}`, input }),
  read: (file_path) => ({ name: "read_file", input: { file_path } }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  create: (file_path, line) => ({ name: "write_file", input: { file_path, content: `${line}\n` } }),
};

export const SETUPS: Record<RealAgent, Setup> = { claude, codex, copilot, gemini };
