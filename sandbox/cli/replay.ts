import { Console } from "node:console";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { lintScenario } from "../config/lint-scenario.js";
import { formatProblem, shortPath, throwIfErrors } from "../config/problem.js";
import { loadScenario } from "../config/scenario.js";
import { visible } from "../intent/text.js";
import { openConfig } from "../mcp/open-config.js";
import { RunningConfig } from "../mcp/running-config.js";
import { type Replay, play } from "../replay/play.js";
import { configFor } from "../replay/props.js";
import { builtInScenarios, selectScenarios, workspaceScenarios } from "../replay/select.js";
import { account, paintFor } from "./account.js";
import { junitOf } from "./junit.js";
import { keepRunning } from "./watch.js";

export interface ReplayFlags {
  config?: string;
  json?: boolean;
  list?: boolean;
  junit?: string;
  watch?: boolean;
}

export async function replayCommand(wanted: string[], flags: ReplayFlags): Promise<number> {
  if (flags.list) return list(wanted, flags);
  // A module that logs must not write into the JSON.
  globalThis.console = new Console(process.stderr);
  if (!flags.watch) return replayOnce(wanted, flags, () => {});
  const folders = wanted.filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  return keepRunning(
    [".", ...folders].map((folder) => resolve(folder)),
    (uses) => replayOnce(wanted, flags, uses),
  );
}

async function replayOnce(wanted: string[], flags: ReplayFlags, uses: (file: string) => void): Promise<number> {
  const configs = new Map<string, RunningConfig>();
  const replays: Replay[] = [];
  try {
    for (const { scenario, config } of await readScripts(wanted, flags, configs, uses))
      replays.push(await play(scenario, config));
  } finally {
    await Promise.all([...configs.values()].map((running) => running.close()));
  }
  if (flags.junit !== undefined) writeOutput(flags.junit, junitOf(replays));

  const failed = replays.filter((replay) => replay.failures.length > 0).length;

  if (flags.json) print(JSON.stringify({ scenarios: replays.map(asJson) }, null, 2));
  else print(replays.map((replay) => account(replay, paintFor(process.stdout))).join("\n\n"));
  if (!flags.json && replays.length > 1)
    print(`\n${replays.length - failed} of ${replays.length} scenarios are as expected.`);
  return failed > 0 ? 1 : 0;
}

/** Everything is read before anything plays, so that a mistake in the last file does not come after pages of output. */
async function readScripts(
  wanted: string[],
  flags: ReplayFlags,
  configs: Map<string, RunningConfig>,
  uses: (file: string) => void,
) {
  const scripts = [];
  for (const file of selectScenarios(wanted, process.cwd())) {
    uses(file);
    const scenario = loadScenario(file);
    const configFile = flags.config ?? scenario.configFile;
    const running = configs.get(configFile) ?? new RunningConfig(await openConfig(configFile));
    configs.set(configFile, running);
    running.base.config.files.forEach(uses);
    const { config, tools } = await configFor(scenario, running);
    const problems = lintScenario(scenario, tools);
    throwIfErrors(problems);
    scripts.push({ scenario, config, problems });
  }
  for (const { problems } of [...Array.from(configs.values(), ({ current }) => current), ...scripts])
    for (const problem of problems) console.error(formatProblem(problem));
  return scripts;
}

function asJson({ scenario, failures, checked, calls, effects }: Replay): object {
  return {
    name: scenario.name,
    title: scenario.title,
    passed: failures.length === 0,
    checked,
    failures,
    calls,
    effects,
  };
}

function list(wanted: string[], flags: ReplayFlags): number {
  const builtIn = builtInScenarios();
  const files =
    wanted.length > 0 ? selectScenarios(wanted, process.cwd()) : [...workspaceScenarios(process.cwd()), ...builtIn];
  const scenarios = files.map((file) => {
    const { name, title } = loadScenario(file);
    return { name, title, file, builtIn: builtIn.includes(file) };
  });
  const width = Math.max(...scenarios.map(({ name }) => name.length));
  const lines = scenarios.map(({ name, title, file, builtIn: isBuiltIn }) =>
    visible(`${name.padEnd(width)}  ${title}${isBuiltIn ? "" : `  (${shortPath(file)})`}`),
  );
  print(flags.json ? JSON.stringify({ scenarios }, null, 2) : lines.join("\n"));
  return 0;
}

function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

function writeOutput(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}
