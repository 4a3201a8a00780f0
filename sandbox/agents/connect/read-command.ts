// Knows a command line that `connect` wrote, on whichever system, and reads its paths and mode back.
import type { Agent } from "../names.js";
import type { ConnectMode } from "./command.js";

const POSIX_WORD = String.raw`'[^']*'(?:(?:\\')?'[^']*')*`;
const POWERSHELL_TEXT = "'(?:[^']|'')*'";
const POWERSHELL_WORD = String.raw`(?:${POWERSHELL_TEXT}|\(${POWERSHELL_TEXT}(?:\+${POWERSHELL_TEXT})+\))`;
const ARGUMENTS = String.raw`hook (?<agent>\w+) \w+(?<audits> --mode audit-only)?`;

const FORMS = [
  {
    pattern: new RegExp(
      String.raw`^(?:\w+=${POSIX_WORD} )*(?<node>${POSIX_WORD}) (?<script>${POSIX_WORD}) ${ARGUMENTS}` +
        String.raw`(?: \|\| true| \|\| ! .+ \|\| exit 2)?$`,
    ),
    unquote: (word: string) => word.replace(/'([^']*)'|\\(')/g, "$1$2"),
  },
  {
    pattern: new RegExp(
      String.raw`^(?:Set-Item Env:\w+ ${POWERSHELL_WORD}; )*& (?<node>${POWERSHELL_WORD}) (?<script>${POWERSHELL_WORD}) ${ARGUMENTS}` +
        String.raw`(?: \| Write-Output)?(?:; exit 0|; if \(-not \$\?\) \{ .+; exit 2 \})?$`,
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
