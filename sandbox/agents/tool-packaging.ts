// The fixed words and numbers that agents put around a tool's text. No pattern here matches words that a tool chose.
import type { AgentCall } from "./agent-event.js";
import { objectOf, parsed, textOf } from "./loose-json.js";

const UNTRUSTED =
  /^<untrusted_context(?: source="[\w-]{1,24}")?>\n([^]*)\n<\/untrusted_context>(?=$|\n\n<hook_context>)/;
const CODEX_STATUS =
  /^(?:(?:Exit code: -?\d+|Chunk ID: [\da-f]{1,8}|Wall time:? [\d.]+ seconds|Total output lines: \d+|Original token count: \d+|Process exited with code -?\d+|Process running with session ID \d+)\n){1,6}Output:(?:\n|$)/;
const CODEX_JSON = /^\{"output":("[^]*"),"metadata":\{"exit_code":-?\d+,"duration_seconds":[\d.]+\}\}$/;
const CLAUDE_STATUS = /^(?:Exit code \d+(?:\n|$)|\(Bash completed with no output\)$)/;
const CLAUDE_ERROR = /^<tool_use_error>([^]*)<\/tool_use_error>$/;
const COPILOT_STATUS = /\n?<(?:shellId: \d+ completed|exited) with exit code -?\d+>$/;
const GEMINI_STATUS =
  /(?:\nError: \(none\))?(?:\nExit Code: (?:-?\d+|\(none\)))?(?:\nSignal: (?:\d+|\(none\)))?(?:\nBackground PIDs: (?:[\d, ]+|\(none\)))?\nProcess Group PGID: (?:\d+|\(none\))$/;

/** Gemini CLI's mark on outside text, and Codex's lines of status. */
export function withoutWrapper(text: string): string {
  const marked = UNTRUSTED.exec(text);
  if (!marked) return text.replace(CODEX_STATUS, "");
  const inside = (marked[1] ?? "").replaceAll("&lt;/untrusted_context&gt;", "</untrusted_context>");
  return inside + text.slice(marked[0].length);
}

export function withoutPackaging(call: AgentCall, packaged: string): string {
  const text = CLAUDE_ERROR.exec(packaged)?.[1] ?? withoutWrapper(packaged);
  switch (call.tool) {
    case "Bash":
      return text.replace(COPILOT_STATUS, "").replace(CLAUDE_STATUS, "");
    case "Read":
    case "Edit":
    case "MultiEdit":
    case "Write":
      return withoutNumbers(text, /^ *(\d+)[→\t]/);
    case "view":
      return isNumbered(text, /^(\d+)\.(?: |$)/) ? withoutNumbers(text, /^(\d+)\.(?: |$)/) : text;
    case "read_file":
      return isNumbered(text, /^L(\d+): ?/) ? withoutNumbers(text, /^L(\d+): ?/) : text;
    case "shell":
    case "local_shell":
    case "container.exec":
    case "apply_patch": {
      const output = parsed(CODEX_JSON.exec(text)?.[1] ?? "");
      return typeof output === "string" ? output : text;
    }
    case "bash":
    case "powershell":
    case "read_bash":
    case "write_bash":
      return text.replace(COPILOT_STATUS, "");
    case "run_shell_command":
      return geminiShellOutput(text, textOf(objectOf(call.arguments)["command"]));
    default:
      return text;
  }
}

function geminiShellOutput(text: string, command: string): string {
  const echo = `Command: ${command}\nDirectory: (root)\n`;
  const rest = text.startsWith(echo) ? text.slice(echo.length) : text;
  return rest.replace(GEMINI_STATUS, "").replace(/^Output: (?:\(empty\)$)?/, "");
}

/** Other versions of the same tool number nothing, and a file can hold a numbered list. That one ends with a bare newline. */
function isNumbered(text: string, prefix: RegExp): boolean {
  return text.split("\n").every((line) => prefix.test(line));
}

/** Only numbers that count up are the agent's. */
function withoutNumbers(text: string, prefix: RegExp): string {
  let next: number | undefined;
  const bare = (line: string): string => {
    const match = prefix.exec(line);
    if (!match || Number(match[1]) !== (next ?? Number(match[1]))) return line;
    next = Number(match[1]) + 1;
    return line.slice(match[0].length);
  };
  return text.split("\n").map(bare).join("\n");
}
