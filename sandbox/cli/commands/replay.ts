import { Console } from "node:console";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Config } from "../../config/config.js";
import type { SwitchableCheck, Mode } from "../../record/record.js";
import { type Replay, play } from "../../replay/play.js";
import { isUnsafe } from "../../replay/replay-gate.js";
import { configFor, requireMocksOnly, stepsOnRealTools } from "../../replay/replay-tools.js";
import { openConfig } from "../../runtime/open-config.js";
import { RunningConfig } from "../../runtime/running-config.js";
import { sourcesOfServers } from "../../runtime/server-sources.js";
import { lintScenario } from "../../scenario/lint-scenario.js";
import { loadScenario } from "../../scenario/scenario.js";
import { builtInScenarios, selectScenarios, workspaceScenarios } from "../../scenario/select.js";
import { visible } from "../../util/text.js";
import { checkTableOf } from "../../workshop/check-table.js";
import { compare, type Comparison, lessonOfOne, requireComparable } from "../../workshop/compare.js";
import { explainedFailures } from "../../workshop/failures.js";
import { AS_WRITTEN, type Lesson, type CheckTable, type Setup } from "../../workshop/lesson.js";
import { reportPage } from "../../workshop/report-page.js";
import { problemsOf, formatProblem, shortPath, throwIfErrors } from "../../yaml/problem.js";
import { compareAccount, checkTableAccount } from "../output/comparison.js";
import { junitOf } from "../output/junit.js";
import { checkOutput, writeOutput } from "../output/output-file.js";
import { account, failureLines } from "../output/replay-account.js";
import { paintFor } from "../output/terminal.js";
import { lintByScriptedResults } from "../scripted-results.js";
import { keepRunning } from "../watch.js";

export interface ReplayFlags {
  config?: string;
  json?: boolean;
  list?: boolean;
  junit?: string;
  watch?: boolean;
  mode?: Mode;
  off?: SwitchableCheck[];
  compare?: boolean;
  html?: string;
}

export async function replayCommand(wanted: string[], flags: ReplayFlags): Promise<number> {
  if (flags.list) return list(wanted, flags);
  if (flags.html !== undefined) checkOutput("--html", flags.html);
  if (flags.junit !== undefined) checkOutput("--junit", flags.junit);
  // A module that logs must not write into the JSON.
  globalThis.console = new Console(process.stderr);
  if (!flags.watch) return replayOnce(wanted, flags, () => {});
  const folders = wanted.filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  return keepRunning(
    [".", ...folders].map((folder) => resolve(folder)),
    (uses) => replayOnce(wanted, flags, uses),
  );
}

interface Played {
  /** In a comparison, the enforcing gate's. */
  replay: Replay;
  comparison?: Comparison;
  config: Config;
}

async function replayOnce(wanted: string[], flags: ReplayFlags, uses: (file: string) => void): Promise<number> {
  const configs = new Map<string, RunningConfig>();
  const played: Played[] = [];
  try {
    for (const { scenario, config } of await readScripts(wanted, flags, configs, uses)) {
      const comparison = flags.compare ? await compare(scenario, config, setupOf(flags)) : undefined;
      const replay =
        comparison?.replays.at(-1) ?? (await play(scenario, config, { mode: flags.mode, locksOff: flags.off }));
      played.push({ replay: { ...replay, failures: explainedFailures(replay) }, comparison, config });
    }
  } finally {
    await Promise.all([...configs.values()].map((running) => running.close()));
  }

  const replays = played.map(({ replay }) => replay);
  if (flags.junit !== undefined) writeOutput(flags.junit, junitOf(replays));
  let table: Promise<CheckTable> | undefined;
  const checks = (): Promise<CheckTable> => (table ??= checkTableFor(played));
  if (flags.html !== undefined)
    writeOutput(flags.html, reportPage({ lessons: await lessonsOf(played, flags), checkTable: await checks() }));
  print(
    flags.json ? JSON.stringify({ scenarios: played.map(asJson) }, null, 2) : await accountOf(played, flags, checks),
  );
  if (flags.html !== undefined) console.error(visible(`Wrote ${flags.html}`));
  return replays.some(({ failures }) => failures.length > 0) ? 1 : 0;
}

function setupOf({ off = [] }: ReplayFlags): Setup {
  return { ...AS_WRITTEN, locksOff: off };
}

async function accountOf(
  played: readonly Played[],
  flags: ReplayFlags,
  checks: () => Promise<CheckTable>,
): Promise<string> {
  const paint = paintFor(process.stdout);
  const parts = played.map(({ replay, comparison }) =>
    comparison
      ? [compareAccount(comparison.lesson, paint), ...failureLines(replay, paint)].join("\n")
      : account(replay, paint),
  );
  if (played.length === 1) return parts.join("");
  if (flags.compare) parts.push(checkTableAccount(await checks(), paint));
  const passed = played.filter(({ replay }) => replay.failures.length === 0).length;
  if (played.every(({ replay }) => replay.checked))
    parts.push(`${passed} of ${played.length} scenarios are as expected.`);
  return parts.join("\n\n");
}

function checkTableFor(played: readonly Played[]): Promise<CheckTable> {
  return checkTableOf(
    played.map(({ replay: { scenario }, config }) => ({ name: scenario.name, load: () => ({ scenario, config }) })),
  );
}

/** A page compares the three gates wherever that is safe. A real tool is never run a second time for it. */
async function lessonsOf(played: readonly Played[], flags: ReplayFlags): Promise<Lesson[]> {
  const lessons: Lesson[] = [];
  for (const { replay, comparison, config } of played) {
    const canCompare = problemsOf(() => (requireComparable(replay.scenario, config), [])).length === 0;
    lessons.push(
      canCompare
        ? (comparison ?? (await compare(replay.scenario, config, setupOf(flags)))).lesson
        : lessonOfOne(replay),
    );
  }
  return lessons;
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
    const running = configs.get(configFile) ?? new RunningConfig(await openConfig(configFile, { uses }));
    if (flags.watch && !configs.has(configFile)) sourcesOfServers(running.base.config).forEach(uses);
    configs.set(configFile, running);
    if (flags.compare) requireComparable(scenario, running.base.config);
    if (isUnsafe({ mode: flags.mode, locksOff: flags.off })) requireMocksOnly(scenario, running.base.config);
    if (flags.mode === "audit-only" && stepsOnRealTools(scenario, running.base.config).length > 0)
      console.error(visible(`warning: nothing is enforced, and ${scenario.name} runs tools of your own for real.`));
    const { config, tools } = await configFor(scenario, running);
    const problems = lintScenario(scenario, tools);
    throwIfErrors(problems);
    scripts.push({ scenario, config, configFile, problems });
  }
  for (const [file, { current }] of configs) {
    const scenarios = scripts.filter(({ configFile }) => configFile === file).map(({ scenario }) => scenario);
    for (const problem of [...current.problems, ...lintByScriptedResults(current, scenarios)])
      console.error(formatProblem(problem));
  }
  for (const problem of scripts.flatMap(({ problems }) => problems)) console.error(formatProblem(problem));
  return scripts;
}

function asJson({ replay: { scenario, failures, checked, calls, effects }, comparison }: Played): object {
  const gates = comparison?.replays.map((one) => ({
    mode: one.mode,
    locksOff: one.locksOff,
    calls: one.calls,
    effects: one.effects,
  }));
  return {
    name: scenario.name,
    title: scenario.title,
    passed: failures.length === 0,
    checked,
    failures,
    calls,
    effects,
    gates,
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
