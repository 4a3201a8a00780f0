// What each agent calls its events, and how it wants a hook written.
import type { Agent } from "../names.js";
import { type Hook, posixCommand, powershellCommand } from "./command.js";

export type Entry = Record<string, string | number>;

/** What people save in a file of settings, though it is not JSON. */
export type Extra = "byte order mark" | "comment" | "trailing comma";

interface Format {
  beforeTool: string;
  /** The user's message, and the ends of a tool's call. */
  otherEvents: string[];
  /** Whether an event lists groups of hooks, and not hooks. */
  isNested: boolean;
  version?: number;
  /** With any other extra, the agent reads nothing of the file. */
  tolerates: Extra[];
  entry(hook: Hook, isWindows: boolean): Entry;
}

/** A hook that times out lets the tool run, so this is far more than a hook takes. */
const TIMEOUT_SECONDS = 60;

export const COMMAND_KEYS = ["command", "bash", "powershell", "windows"];

function nativeCommand(hook: Hook, isWindows: boolean): string {
  return isWindows ? powershellCommand(hook) : posixCommand(hook);
}

export const FORMATS: Record<Agent, Format> = {
  claude: {
    beforeTool: "PreToolUse",
    otherEvents: ["UserPromptSubmit", "PostToolUse", "PostToolUseFailure"],
    isNested: true,
    tolerates: ["byte order mark"],
    entry: (hook, isWindows) => ({
      type: "command",
      command: nativeCommand(hook, isWindows),
      // Left to itself, it picks the shell by whether Git Bash is installed.
      ...(isWindows && { shell: "powershell" }),
      timeout: TIMEOUT_SECONDS,
    }),
  },
  codex: {
    beforeTool: "PreToolUse",
    otherEvents: ["UserPromptSubmit", "PostToolUse"],
    isNested: true,
    tolerates: [],
    entry: (hook, isWindows) => ({
      type: "command",
      command: nativeCommand(hook, isWindows),
      timeout: TIMEOUT_SECONDS,
    }),
  },
  copilot: {
    beforeTool: "preToolUse",
    otherEvents: ["userPromptSubmitted", "postToolUse", "postToolUseFailure"],
    isNested: false,
    version: 1,
    tolerates: [],
    entry: (hook) => ({
      type: "command",
      bash: posixCommand(hook),
      powershell: powershellCommand(hook),
      timeoutSec: TIMEOUT_SECONDS,
    }),
  },
  gemini: {
    beforeTool: "BeforeTool",
    otherEvents: ["BeforeAgent", "AfterTool"],
    isNested: true,
    tolerates: ["comment"],
    entry: (hook, isWindows) => ({
      name: "gatehouse",
      type: "command",
      command: nativeCommand(hook, isWindows),
      timeout: TIMEOUT_SECONDS * 1000,
    }),
  },
  vscode: {
    beforeTool: "PreToolUse",
    otherEvents: ["UserPromptSubmit", "PostToolUse"],
    isNested: false,
    tolerates: ["byte order mark", "comment", "trailing comma"],
    entry: (hook) => ({
      type: "command",
      command: posixCommand(hook),
      windows: powershellCommand(hook),
      timeout: TIMEOUT_SECONDS,
    }),
  },
};

export function eventsOf(agent: Agent): string[] {
  return [FORMATS[agent].beforeTool, ...FORMATS[agent].otherEvents];
}
