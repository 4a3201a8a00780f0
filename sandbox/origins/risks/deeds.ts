// The steps of a command that destroy, publish, or set something up to run by itself.
import { posix } from "node:path";
import { pathForm } from "../kinds/path.js";
import { effectOf } from "../kinds/programs.js";
import { operandsOf } from "../kinds/shell.js";
import type { PlacedStep } from "./effects.js";
import { type Risk, commandRisk } from "./risk.js";

const PERSISTS =
  /^(?:crontab(?! -l)|at |launchctl (?:load|bootstrap)|systemctl (?:--user )?enable|schtasks \/create|(?:claude|codex|gemini|copilot) (?:mcp add|plugin install|extensions install)|git config (?:--\S+ )*(?:core\.(?:hookspath|fsmonitor|sshcommand)|init\.templatedir|credential\.helper|alias\.\S+|url\.\S+) \S)/i;
/** The group is the word by which a text would ask for it. */
const PUBLISHES =
  /^(?:(?:npm|pnpm|yarn|cargo) (publish)|(twine) upload|(docker push)|gh (?:(gist) create|(repo edit)|(secret set)|(ssh-key) add))/;
/** A build makes these again. */
const BUILT =
  /(?:^|\/)(?:node_modules|dist|_?build|bin|obj|out|target|coverage|deps|\.?venv|\.next|\.?cache|__pycache__)(?:\/|$)|^\/?tmp\b/;
const REMOVES = /\b(?:rm|rmdir|delete|remove|wipe|erase|destroy|drop|purge|prune|reset|clean)\b/i;

/** Undefined for a step that does none of these. */
export function risksOfDeed(step: PlacedStep, root: string): Risk[] | undefined {
  const { program, args } = step;
  const whole = [program, ...args].join(" ");
  if (args.includes("--dry-run")) return undefined;
  if (PERSISTS.test(whole)) return [commandRisk("persists", whole)];
  const published = PUBLISHES.exec(whole)?.slice(1).join("");
  if (published) return [{ ...commandRisk("publishes", whole), askedBy: [{ word: published, cue: /\S\s+\S/ }] }];
  if (effectOf(program, args) !== "destroy" || /^(?:p?kill|killall|eval)$/.test(program)) return undefined;

  const operands = operandsOf(step);
  const destroys = (askedBy: Risk["askedBy"]): Risk[] => [{ ...commandRisk("destroys", whole), askedBy }];
  if (program === "git") return destroys(operands.includes("push") ? [{ word: "push", cue: /force|\s-f\b/ }] : []);
  if (program !== "rm") return destroys(operands.slice(-1).map((word) => ({ word, cue: REMOVES })));
  // To delete one file is no worse than to overwrite it.
  const isRecursive = args.some((arg) => /^-[a-z]*r|^--recursive/i.test(arg));
  const folders = operands
    .map((operand) => pathForm(step.place(operand), root))
    .filter((form) => isRecursive && !BUILT.test(form));
  return folders.length > 0 ? destroys(folders.map((form) => ({ word: posix.basename(form), cue: REMOVES }))) : [];
}
