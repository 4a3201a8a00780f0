// The command line of a hook, for a POSIX shell and for PowerShell.
import type { Agent } from "../names.js";

export const CONNECT_MODES = ["enforce", "audit-only"] as const;
export type ConnectMode = (typeof CONNECT_MODES)[number];

/** How to start Gatehouse. The paths are absolute. */
export interface Launch {
  node: string;
  script: string;
  env?: Record<string, string>;
}

export interface Hook {
  agent: Agent;
  event: string;
  mode: ConnectMode;
  isBeforeTool: boolean;
  launch: Launch;
}

export function posixCommand(hook: Hook): string {
  const { node, script, env = {} } = hook.launch;
  const variables = Object.entries(env).map(([name, value]) => `${name}=${posixWord(value)} `);
  const run = `${variables.join("")}${posixWord(node)} ${posixWord(script)} ${argumentsOf(hook)}`;
  if (hook.mode === "audit-only") return `${run} || true`;
  if (!hook.isBeforeTool) return run;
  const explain =
    hook.agent === "copilot" ? `{ [ $? = 2 ] || echo '${denialFor(hook)}'; }` : `echo '${reasonFor(hook)}' >&2`;
  return `${run} || ! ${explain} || exit 2`;
}

/** Windows PowerShell has no `||`. `$env:NAME` is avoided, since Gemini CLI would expand it. */
export function powershellCommand(hook: Hook): string {
  const { node, script, env = {} } = hook.launch;
  const variables = Object.entries(env).map(([name, value]) => `Set-Item Env:${name} ${powershellWord(value)}; `);
  // PowerShell waits for a windowed program, such as the editor's, only in a pipeline.
  const wait = "ELECTRON_RUN_AS_NODE" in env ? " | Write-Output" : "";
  const run = `${variables.join("")}& ${powershellWord(node)} ${powershellWord(script)} ${argumentsOf(hook)}${wait}`;
  if (hook.mode === "audit-only") return `${run}; exit 0`;
  if (!hook.isBeforeTool) return run;
  const explain =
    hook.agent === "copilot"
      ? `if ($LASTEXITCODE -ne 2) { '${denialFor(hook)}' }`
      : `[Console]::Error.WriteLine('${reasonFor(hook)}')`;
  return `${run}; if (-not $?) { ${explain}; exit 2 }`;
}

function argumentsOf({ agent, event, mode }: Hook): string {
  return `hook ${agent} ${event}${mode === "audit-only" ? " --mode audit-only" : ""}`;
}

/** Codex and Gemini CLI run the tool after an exit 2 that gives no reason. */
function reasonFor({ agent }: Hook): string {
  return `Gatehouse stopped this call. If Gatehouse or Node has moved, the user has to run gatehouse connect ${agent} again.`;
}

/** Copilot CLI drops stderr. After an exit 2 the hook has answered itself, and a second answer would spoil that one. */
function denialFor(hook: Hook): string {
  return JSON.stringify({ permissionDecision: "deny", permissionDecisionReason: reasonFor(hook) });
}

/** The quotes are closed after each `$`, because agents expand `$NAME` before any shell sees it. */
function posixWord(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`).replaceAll("$", () => "$''")}'`;
}

/** PowerShell takes curly quotes for quotes too. */
function powershellWord(text: string): string {
  const parts = text.split(/(?<=\$)/).map((part) => `'${part.replace(/['‘-‛]/g, "$&$&")}'`);
  return parts.length === 1 ? parts.join("") : `(${parts.join("+")})`;
}
