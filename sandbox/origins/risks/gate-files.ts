// Whether a value changes Gatehouse itself: its files, an agent's hooks, or what a person has to answer.
import type { Kind } from "../kinds/kind.js";
import { readPatch } from "../kinds/patch.js";
import { isUnder, pathForm } from "../kinds/path.js";
import { effectOf } from "../kinds/programs.js";
import { operandsOf } from "../kinds/shell.js";
import { pathsWrittenBy } from "./code.js";
import { type PlacedStep, codeGivenTo, filesWrittenBy, placedStepsOf } from "./effects.js";
import { withoutAgentFolder } from "./files.js";

const GATE_FILE =
  /(?:^|\/)(?:gatehouse\.(?:ya?ml|pins\.json)$|\.(?:claude|codex|gemini|copilot)(?:\/(?:settings[^/]*|hooks\.json|config\.(?:toml|json)|[^/]*[*?][^/]*))?$|\.(?:github|copilot)\/hooks(?:\/|$)|(?:state\/|node_modules\/mcp-)gatehouse(?:\/|$))/i;
const GATE_COMMAND =
  /(?:^|[\s/"'`])(?:mcp-)?gatehouse(?:\.c?js|\.cmd|@\S+)?["',\s]+(?:--["',\s]+)?(?:approve|connect|log(?:in|out)|hook|background|pin\b.*--accept|audit\W+release)\b|state\/gatehouse\//i;
/** These name a file, or quote a command, and leave it as it is. */
const HARMLESS =
  /^(?:git (?:add|commit|check-ignore)|gh |mkdir |cp |sed |\S*lint )|gatehouse\S* (?:check|replay|review|serve)\b/;

/** `ownFiles` are the configuration's other files, and the folders that Gatehouse runs from and writes to. */
export function changesGate(kind: Kind, value: string, root: string, ownFiles: readonly string[]): boolean {
  const isOwn = (path: string): boolean => {
    const form = pathForm(path, root);
    return GATE_FILE.test(withoutAgentFolder(form)) || ownFiles.some((own) => isUnder(form, own, root));
  };
  if (kind === "path") return isOwn(value);
  if (kind === "patch") return readPatch(value).files.some(isOwn);
  return kind === "command" && placedStepsOf(value).steps.some((step) => runsGate(step) || pathsOf(step).some(isOwn));
}

function runsGate(step: PlacedStep): boolean {
  return mayAct(step) && GATE_COMMAND.test([step.name, ...step.args, codeGivenTo(step) ?? ""].join(" "));
}

/** A program that is not known may change any file that it is given. */
function pathsOf(step: PlacedStep): string[] {
  const given = mayAct(step) ? [...operandsOf(step), ...pathsWrittenBy(codeGivenTo(step) ?? "")] : [];
  return [...filesWrittenBy(step), ...given.filter((word) => !/\s/.test(word)).map(step.place)];
}

function mayAct({ program, args }: PlacedStep): boolean {
  return effectOf(program, args) !== "read" && !HARMLESS.test([program, ...args].join(" "));
}
