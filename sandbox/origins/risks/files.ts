import { isPowerful, isScript, pathThing } from "../kinds/path.js";
import type { Risk } from "./risk.js";

/** An agent may check the project out again below its own folder, and keeps its plans and scratch files there. */
const AGENTS_OWN =
  /^(?:.*\/)?\.(?:(?:claude|codex|cursor|gemini)\/worktrees\/[^/]+|(?:claude|cursor)\/plans|gemini\/tmp|copilot\/session-state)(?:\/|$)/;
/** An agent writes these as a matter of course, but they steer it later. */
const MEMORY = /(?:^|\/)\.claude\/(?:projects\/[^/]+\/memory|agent-memory)\//;

export function risksOfWriting(written: string, root: string): Risk[] {
  const thing = pathThing(written, root);
  const form = withoutAgentFolder(thing.form);
  if (/(?:^|\/)\.git\/[^/]+\.lock$/.test(form)) return [];
  if (MEMORY.test(form)) return [{ name: "outside_project", thing }];
  if (isPowerful(form)) return [{ name: "powerful_file", thing }];
  if (isScript(form)) return [{ name: "script", thing }];
  return isOutside(form) ? [{ name: "outside_project", thing }] : [];
}

export function withoutAgentFolder(form: string): string {
  return form.replace(AGENTS_OWN, "");
}

export function isOutside(form: string): boolean {
  return /^[/~]/.test(form);
}
