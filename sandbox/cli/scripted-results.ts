import { lintReturnsByResults } from "../config/lint-returns.js";
import { pathsInResult } from "../config/result-paths.js";
import { replyOf } from "../replay/play.js";
import type { OpenedConfig } from "../runtime/open-config.js";
import { type Scenario, stepsOf } from "../scenario/scenario.js";
import type { Problem } from "../yaml/problem.js";

/** Holds a configuration's `returns` against the results that its scenarios give, all of them together. */
export function lintByScriptedResults({ config, tools }: OpenedConfig, scenarios: readonly Scenario[]): Problem[] {
  const results = new Map<string, string[]>();
  for (const step of scenarios.flatMap(stepsOf)) {
    const reply = replyOf(step);
    if (!reply || step.call === undefined || !config.bindings.get(step.call)?.returns.length) continue;
    results.set(step.call, [...new Set([...(results.get(step.call) ?? []), ...pathsInResult(reply)])]);
  }
  return lintReturnsByResults(config, tools, results);
}
