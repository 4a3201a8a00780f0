import { createRequire } from "node:module";
import { bindMcpInvocation } from "../../guard/bind.js";
import { NotDispatchedError } from "../../guard/execute.js";
import { McpGuard } from "../../guard/guard.js";
import { createLocalAuthority } from "../../guard/local-authority.js";
import { packageFile } from "../../package-files.js";
import { InputError, type Problem, formatProblem } from "../../yaml/problem.js";
import { readText } from "../../yaml/read-text.js";
import type * as Loader from "./module-loader.js";
import { ModuleRun } from "./module-run.js";
import { problemOf } from "./place-error.js";
import { SourceLocator } from "./source-locator.js";

const LIBRARY = { McpGuard, NotDispatchedError, bindMcpInvocation, createLocalAuthority };
const LOAD_SECONDS = 10;

export interface ModuleListeners {
  /** Gets each file whose change calls for a reload: also if it is missing, the load fails, or a tool imports it later. */
  uses?: (file: string) => void;
  /** Gets an error that nothing in the module caught. Default: it is printed, and the command will not exit with 0. */
  onUncaught?: (problem: Problem, run: ModuleRun) => void;
}

interface Ran {
  exported: unknown;
  sources: [SourceLocator, ...SourceLocator[]];
  run: ModuleRun;
}

/** Runs a module's top level. Throws an InputError if that fails or does not end. */
export async function runModule(file: string, { uses, onUncaught = failCommand }: ModuleListeners): Promise<Ran> {
  const sources: Ran["sources"] = [new SourceLocator(file, readText(file))];
  const run: ModuleRun = new ModuleRun(file, (problem) => onUncaught(problem, run));
  const onFile = (source: string, text?: string): void => {
    uses?.(source);
    if (text === undefined || run.files.includes(source)) return;
    run.files.push(source);
    sources.push(new SourceLocator(source, text));
  };
  const onCompiled: Loader.LoadOptions["onCompiled"] = (source, { sourceMap, bindings }) => {
    if (sourceMap) run.sourceMaps.set(source, sourceMap);
    const locator = sources.find((known) => known.file === source);
    if (locator) locator.bindings = bindings;
  };
  const { loadModule } = createRequire(import.meta.url)(packageFile("dist/module-loader.cjs")) as typeof Loader;

  let timer: NodeJS.Timeout | undefined;
  const tooSlow = new Promise<never>((_, reject) => {
    const message = `It has not finished after ${LOAD_SECONDS} seconds. Look for a top-level await that never settles.`;
    timer = setTimeout(() => reject(new Error(message)), LOAD_SECONDS * 1000);
  });
  try {
    const loaded = run.enter(() => loadModule(file, { provided: { "mcp-gatehouse": LIBRARY }, onFile, onCompiled }));
    return { exported: await Promise.race([loaded, tooSlow]), sources, run };
  } catch (error) {
    throw new InputError([problemOf(error, run, "The module cannot be loaded")]);
  } finally {
    clearTimeout(timer);
  }
}

function failCommand(problem: Problem): void {
  console.error(formatProblem(problem));
  if (!process.listeners("exit").includes(exitAsFailed)) process.on("exit", exitAsFailed);
}

/** At the exit, since a command sets its own code when it ends. */
function exitAsFailed(): void {
  process.exitCode ||= 1;
}
