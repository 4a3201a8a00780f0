import { statSync } from "node:fs";
import { resolve } from "node:path";
import { loadConfig } from "../../config/config.js";
import { type ProvidedTool, providedTools } from "../../config/known-tools.js";
import { unguardedArguments } from "../../config/lint-arguments.js";
import { DEMO_CONFIG, PRESETS, findConfig, isConfigFile } from "../../config/locate.js";
import { checkScenario } from "../../language/check.js";
import { Clients } from "../../mcp/upstream/clients.js";
import { withModules } from "../../runtime/modules/load-modules.js";
import { linted } from "../../runtime/open-config.js";
import { RunningConfig } from "../../runtime/running-config.js";
import { type Scenario, loadScenario } from "../../scenario/scenario.js";
import { selectScenarios, workspaceScenarios } from "../../scenario/select.js";
import { countOf, listOf, visible } from "../../util/text.js";
import { InputError, type Problem, formatProblem, unlessBroken } from "../../yaml/problem.js";
import { lintByScriptedResults } from "../scripted-results.js";

export async function checkCommand(wanted: string[], flags: { config?: string; strict?: boolean }): Promise<number> {
  const namedConfigs = wanted.filter(
    (path) =>
      (isConfigFile(path) || (flags.config && resolve(path) === resolve(flags.config))) &&
      statSync(path, { throwIfNoEntry: false })?.isFile(),
  );
  const others = wanted.filter((path) => !namedConfigs.includes(path));
  const scenarios =
    wanted.length === 0
      ? workspaceScenarios(process.cwd())
      : others.length > 0
        ? selectScenarios(others, process.cwd())
        : [];

  const configs = new Set(
    [...namedConfigs, ...(flags.config ? [flags.config] : wanted.length === 0 ? [findConfig(process.cwd())] : [])].map(
      (file) => resolve(file),
    ),
  );
  const problems: Problem[] = [];
  const collecting = async (work: () => unknown): Promise<void> => {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof InputError) || error.problems.length === 0) throw error;
      problems.push(...error.problems);
    }
  };

  if (!flags.config) for (const file of scenarios) await collecting(() => configs.add(loadScenario(file).configFile));
  const loaded = scenarios.flatMap((file): Scenario | [] => unlessBroken(() => loadScenario(file)) ?? []);
  const unseen: string[] = [];
  const provided = new Map<string, ProvidedTool[]>();
  for (const file of configs) {
    await collecting(async () => {
      const running = new RunningConfig(linted(await withModules(loadConfig(file))), () => {}, Clients.ofEveryKind());
      await running.start().finally(() => running.close());
      const { current } = running;
      if (current.tools.complete) provided.set(file, providedTools(current.config));
      const scripts = loaded.filter(({ configFile }) => resolve(flags.config ?? configFile) === file);
      problems.push(...current.problems, ...lintByScriptedResults(current, scripts));
      if (!flags.strict) return;
      problems.push(...unguardedArguments(current.config, current.tools));
      for (const { tool, readOnly, at } of current.config.bindings.values())
        if (!readOnly && at?.file !== PRESETS && !current.tools.argumentsOf(tool)) unseen.push(tool);
    });
  }
  for (const file of scenarios)
    problems.push(
      ...checkScenario(file, { configFile: flags.config, provided: (config) => provided.get(config.file) }),
    );

  const byLine = new Map(
    problems
      .toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line)
      .map((problem) => [formatProblem(problem), problem]),
  );
  for (const line of byLine.keys()) console.log(line);
  if (unseen.length > 0)
    console.log(
      visible(
        `The arguments of ${listOf(unseen, "and")} are not known, and were not checked. Name a server, or give "arguments".`,
      ),
    );
  const errors = [...byLine.values()].filter((problem) => problem.severity === "error").length;
  const isOwn = (file: string): boolean =>
    file === PRESETS ? namedConfigs.some((named) => resolve(named) === file) : file !== DEMO_CONFIG;
  const files = scenarios.length + [...configs].filter(isOwn).length;
  console.log(
    files === 0
      ? "There is no gatehouse.yaml or scenario here. Make a start with: gatehouse init"
      : `Checked ${countOf(files, "file")}: ${countOf(errors, "error")}, ${countOf(byLine.size - errors, "warning")}.`,
  );
  return errors > 0 ? 2 : flags.strict && byLine.size > 0 ? 1 : 0;
}
