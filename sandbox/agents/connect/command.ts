// The command line of a hook, for a POSIX shell and for PowerShell, and the way back from it.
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
  return hook.isBeforeTool ? `${run} || ! echo '${reasonFor(hook)}' >&2 || exit 2` : run;
}

/** Windows PowerShell has no `||`. No variable is named, since Gemini CLI would expand it. */
export function powershellCommand(hook: Hook): string {
  const { node, script, env = {} } = hook.launch;
  const variables = Object.entries(env).map(([name, value]) => `Set-Item Env:${name} ${powershellWord(value)}; `);
  // PowerShell waits for a windowed program, such as the editor's, only in a pipeline.
  const wait = "ELECTRON_RUN_AS_NODE" in env ? " | Write-Output" : "";
  const run = `${variables.join("")}& ${powershellWord(node)} ${powershellWord(script)} ${argumentsOf(hook)}${wait}`;
  if (hook.mode === "audit-only") return `${run}; exit 0`;
  return hook.isBeforeTool ? `${run}; if (-not $?) { [Console]::Error.WriteLine('${reasonFor(hook)}'); exit 2 }` : run;
}

function argumentsOf({ agent, event, mode }: Hook): string {
  return `hook ${agent} ${event}${mode === "audit-only" ? " --mode audit-only" : ""}`;
}

/** Codex and Gemini CLI run the tool after an exit 2 that gives no reason. */
function reasonFor({ agent }: Hook): string {
  return `Gatehouse stopped this call. If Gatehouse or Node has moved, the user has to run gatehouse connect ${agent} again.`;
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

const POSIX_WORD = String.raw`'[^']*'(?:(?:\\')?'[^']*')*`;
const POWERSHELL_TEXT = "'(?:[^']|'')*'";
const POWERSHELL_WORD = String.raw`(?:${POWERSHELL_TEXT}|\(${POWERSHELL_TEXT}(?:\+${POWERSHELL_TEXT})+\))`;
const ARGUMENTS = String.raw`hook (?<agent>\w+) \w+(?<audits> --mode audit-only)?`;

const FORMS = [
  {
    pattern: new RegExp(
      String.raw`^(?:\w+=${POSIX_WORD} )*(?<node>${POSIX_WORD}) (?<script>${POSIX_WORD}) ${ARGUMENTS}` +
        String.raw`(?: \|\| true| \|\| ! echo '[^']*' >&2 \|\| exit 2)?$`,
    ),
    unquote: (word: string) => word.replace(/'([^']*)'|\\(')/g, "$1$2"),
  },
  {
    pattern: new RegExp(
      String.raw`^(?:Set-Item Env:\w+ ${POWERSHELL_WORD}; )*& (?<node>${POWERSHELL_WORD}) (?<script>${POWERSHELL_WORD}) ${ARGUMENTS}` +
        String.raw`(?: \| Write-Output)?(?:; exit 0|; if \(-not \$\?\) \{ \[Console\]::Error\.WriteLine\('[^']*'\); exit 2 \})?$`,
    ),
    unquote: (word: string) =>
      (word.match(new RegExp(POWERSHELL_TEXT, "g")) ?? [])
        .map((part) => part.slice(1, -1).replace(/(['‘-‛])\1/g, "$1"))
        .join(""),
  },
];

export interface WrittenCommand {
  mode: ConnectMode;
  node: string;
  script: string;
}

/** Undefined unless the whole command has a form that `connect` writes for this agent. */
export function readCommand(command: string, agent: Agent): WrittenCommand | undefined {
  for (const { pattern, unquote } of FORMS) {
    const { node = "", script = "", audits, agent: named } = pattern.exec(command)?.groups ?? {};
    if (named === agent)
      return { mode: audits ? "audit-only" : "enforce", node: unquote(node), script: unquote(script) };
  }
  return undefined;
}
