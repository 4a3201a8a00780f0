// What one step of a shell command writes, installs and runs, as far as its words tell.
import { posix } from "node:path";
import { readPatch } from "../kinds/patch.js";
import { INTERPRETERS, SHELLS, names } from "../kinds/programs.js";
import { type Step, operandsOf, scriptGivenTo, stepsOf, type Steps } from "../kinds/shell.js";
import { filesSavedBy } from "./network.js";

const WRITES_EACH = names("tee touch truncate rm rmdir unlink shred mv set-content add-content out-file");
const WRITES_LAST = names("cp install ln rsync scp copy-item");
const PATCHERS = names("apply_patch applypatch patch");
const INSTALLER =
  /^(?:(?:npm|pnpm|yarn|bun|cargo|go|gem|brew|apt|apt-get|composer|poetry|conda|pipx|(?:uv |python3? )?pip3?|uv(?: tool)?) (?:global )?(?:install|i|add|get|require)|(npx|bunx|uvx|pipx run|(?:pnpm|yarn) dlx|npm exec)) (.+)/;
/** Projects' own notes rightly say to run these. */
const EVERYDAY_PACKAGES = names(
  "tsc typescript tsx ts-node eslint prettier biome oxlint vitest jest mocha playwright cypress vite next astro expo prisma drizzle-kit tailwindcss wrangler turbo nx pytest ruff mypy black pyright pre-commit pip uv",
);

export interface PlacedStep extends Step {
  /** Where a path in this step lands, after each `cd` before it. */
  place: (path: string) => string;
}

/** With the variables filled in that the command itself has set. */
export function placedStepsOf(source: string): Pick<Steps, "isRead"> & { steps: PlacedStep[] } {
  const { steps, isRead } = stepsOf(source);
  const variables = new Map([["HOME", "~"]]);
  const fill = (word: string): string =>
    word.replace(/\$\{(\w+)\}|\$(\w+)/g, (whole, braced, bare) => variables.get(braced ?? bare) ?? whole);
  let folder = ".";
  const placed = steps.map((step) => {
    const from = folder;
    const place = (path: string): string => (/^[/~]/.test(path) || from === "." ? path : posix.join(from, path));
    step.args = step.args.map(fill);
    step.redirects = step.redirects.map(({ writes, file }) => ({ writes, file: fill(file) }));
    for (const [name, value] of step.assigned) variables.set(name, fill(value).slice(0, 2000));
    if (/^(?:cd|pushd)$/.test(step.program)) folder = place(operandsOf(step)[0] ?? "~");
    return Object.assign(step, { place });
  });
  return { steps: placed, isRead };
}

export function filesWrittenBy(step: PlacedStep): string[] {
  const redirected = step.redirects.flatMap(({ writes, file }) => (writes && !file.startsWith("/dev/") ? file : []));
  return [...redirected, ...filesSavedBy(step), ...filesNamedBy(step)].map(step.place);
}

function filesNamedBy(step: Step): string[] {
  const { args, input } = step;
  const program = step.program.toLowerCase();
  const operands = operandsOf(step);
  const [last = ""] = operands.slice(-1);
  // The last may be a folder, in which the others keep their names.
  const inLast = /\/$|(?:^|\/)[^./]+$|^\.$/.test(last)
    ? operands.slice(0, -1).map((operand) => posix.join(last, posix.basename(operand)))
    : [];
  if (WRITES_EACH.has(program)) return [...operands, ...(program === "mv" ? inLast : [])];
  if (WRITES_LAST.has(program)) return operands.length > 1 ? [last, ...inLast] : [];
  if (program === "dd") return args.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []);
  if (/^(?:g?sed|perl)$/.test(program) && args.some((arg) => /^-[a-zA-Z0]*i|^--in-place/.test(arg)))
    return operands.filter(Boolean).slice(1);
  const isPatcher = PATCHERS.has(program) || (program === "git" && operands[0] === "apply");
  return isPatcher ? readPatch(input ?? args.join("\n")).files : [];
}

export function packagesInstalledBy(step: Step): string[] {
  const [, runner, rest] = INSTALLER.exec([step.program, ...operandsOf(step)].join(" ")) ?? [];
  const all = rest?.split(" ") ?? [];
  return (runner ? all.slice(0, 1) : all)
    .map((name) => name.replace(/(?<=.)[@=<>~[].*/, ""))
    .filter((name) => /^@?\w[\w./-]*$/.test(name) && !/\.(?:txt|toml)$/.test(name) && !EVERYDAY_PACKAGES.has(name));
}

export function isInterpreter({ program }: Step): boolean {
  return INTERPRETERS.has(program.replace(/(?<=python3)\.\d+$/, ""));
}

/** The code that an interpreter is given in the command itself. */
export function codeGivenTo(step: Step): string | undefined {
  if (!isInterpreter(step)) return undefined;
  const flag = step.args.findIndex((arg) => /^-(?:[cepr]|-eval)$/.test(arg));
  return flag < 0 ? step.input : step.args[flag + 1];
}

/** The steps whose output this one runs as code. */
export function stepsRunBy(step: Step): readonly Step[] {
  const { name, program, args, pasted, fedBy } = step;
  if (/^(?:\$\(|`)/.test(name)) return pasted;
  const isShell = SHELLS.has(program) || /^(?:eval|source|\.|iex|invoke-expression)$/i.test(program);
  if (!isShell && !isInterpreter(step)) return [];
  const given = scriptGivenTo(step) ?? codeGivenTo(step);
  const [file] = operandsOf(step);
  if (/^\s*(?:[$<]\(|`)/.test(given ?? file ?? "") || step.redirects.some((to) => to.file.startsWith("<(")))
    return pasted;
  const readsInput = file === undefined || file === "/dev/stdin" || args[0] === "-" || (isShell && args.includes("-s"));
  return given === undefined && readsInput ? fedBy : [];
}
