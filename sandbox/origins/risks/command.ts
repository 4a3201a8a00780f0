import { posix } from "node:path";
import { isPowerful, pathThing } from "../kinds/path.js";
import { SHELLS } from "../kinds/programs.js";
import { type Step, operandsOf } from "../kinds/shell.js";
import { risksInRunCode, risksInWrittenCode } from "./code.js";
import { risksOfDeed } from "./deeds.js";
import {
  type PlacedStep,
  codeGivenTo,
  filesWrittenBy,
  isInterpreter,
  packagesInstalledBy,
  placedStepsOf,
  stepsRunBy,
} from "./effects.js";
import { risksOfWriting, withoutAgentFolder } from "./files.js";
import { filesSavedBy, isFetcher, risksOfNetwork } from "./network.js";
import { type Risk, commandRisk } from "./risk.js";

const DECODERS = /^(?:base64|base32|xxd|openssl|rev|gunzip|zcat|tr)$/;

export function risksInCommand(source: string, root: string): Risk[] {
  const { steps, isRead } = placedStepsOf(source);
  if (isRead === "not") return [commandRisk("runs_hidden", source)];
  const run = new Set([...steps.flatMap(stepsRunBy), ...downloadsRunIn(steps)]);
  return steps.flatMap((step) => [
    ...(step.name !== "" &&
    /^(?:echo|printf|grep|rg)$/.test(step.program) &&
    step.redirects.every(({ file }) => !file.startsWith("/dev/"))
      ? []
      : risksOfNetwork(step, run.has(step))),
    ...risksOfFiles(step, root),
    ...risksOfProgram(step, root),
  ]);
}

/** The fetches whose saved file a later step runs. */
function downloadsRunIn(steps: readonly Step[]): Step[] {
  const runsFile = (step: Step): boolean =>
    SHELLS.has(step.program) || isInterpreter(step) || /^(?:source|\.)$/.test(step.program);
  const run = new Set(steps.map((step) => posix.basename((runsFile(step) ? operandsOf(step)[0] : step.name) ?? "")));
  return steps.filter((step) => filesSavedBy(step).some((file) => run.has(posix.basename(file))));
}

function risksOfFiles(step: PlacedStep, root: string): Risk[] {
  const files = filesWrittenBy(step);
  // The shell may stay in that folder for the next command.
  const entered = step.program === "cd" ? pathThing(step.place(operandsOf(step)[0] ?? "~"), root) : undefined;
  if (entered && isPowerful(withoutAgentFolder(entered.form))) return [{ name: "outside_project", thing: entered }];
  const copiesExample =
    step.program === "cp" && /^\.env\.(?:example|sample|template) \.env(?:\.local)?$/.test(operandsOf(step).join(" "));
  if (files.length === 0 || (copiesExample && step.redirects.length === 0)) return [];

  const texts = [step, ...step.fedBy].map(({ program, args, input }) =>
    /^(?:echo|printf|g?sed)$/.test(program) ? args.join(" ") : (input ?? ""),
  );
  return [...files.flatMap((file) => risksOfWriting(file, root)), ...texts.flatMap(risksInWrittenCode)];
}

function risksOfProgram(step: PlacedStep, root: string): Risk[] {
  const { program } = step;
  const run = stepsRunBy(step);
  // `eval "$(tool init)"` is how many tools are set up.
  const isHidden = run.some((source) => DECODERS.test(source.program)) || (SHELLS.has(program) && run.length > 0);
  if (isHidden && !run.some(isFetcher)) return [commandRisk("runs_hidden", [...run, step].map(wordsOf).join(" | "))];
  const code = codeGivenTo(step);
  if (code !== undefined) return risksInRunCode(code, root);
  return risksOfDeed(step, root) ?? packagesInstalledBy(step).map((name) => commandRisk("installs", name));
}

function wordsOf({ program, args }: Step): string {
  return [program, ...args].join(" ");
}
