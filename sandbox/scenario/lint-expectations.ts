// Names under `expect` that nothing can have. Such an expectation fails for no good reason, or checks nothing.
import type { Config } from "../config/config.js";
import type { KnownTools } from "../config/known-tools.js";
import { presets } from "../config/presets.js";
import { hasPath, pathAdvice, pathsOf } from "../config/schema-paths.js";
import { nearest, suggest } from "../util/nearest.js";
import { listOf } from "../util/text.js";
import type { Problem } from "../yaml/problem.js";
import { nearestText, scalarText } from "../yaml/yaml-text.js";
import type { Scenario, ScenarioStep } from "./scenario.js";

export function lintOrigins(
  { call, expect, path }: ScenarioStep,
  { yaml, agent }: Scenario,
  tools: KnownTools,
  config: Config | undefined,
): Problem[] {
  if (call === undefined || typeof expect !== "object") return [];
  const declared = agent ? undefined : tools.argumentsOf(call);
  const binding = config && (config.bindings.get(call) ?? (agent && presets().bindings.get(call)));
  const sensitive = binding && [...binding.sensitive.keys()];
  return Object.keys(expect.origins ?? {}).flatMap((name) => {
    const at = [...path, "expect", "origins", name];
    if (sensitive?.includes(name)) return [];
    if (declared && !hasPath(declared, name)) {
      // An error, since `none` would hold of it whatever the gate did.
      const { meant, advice } = pathAdvice(name, pathsOf(declared));
      const replacement = meant && scalarText(meant);
      return yaml.problem(at, `${call} has no argument "${name}". ${advice}`, { part: "key", replacement });
    }
    if (!sensitive) return [];
    const meant = declared?.names.includes(name) ? undefined : nearest(name, sensitive);
    const those = sensitive.length > 0 ? `${call} has ${listOf(sensitive, "and")}.` : `${call} has none.`;
    const message = `Only a sensitive argument has an origin, and "${name}" is not one. ${meant ? suggest(name, [meant]) : those}`;
    return yaml.problem(at, message, { severity: "warning", part: "key", replacement: meant && scalarText(meant) });
  });
}

export function lintEffects({ yaml, expect, agent, turns }: Scenario, tools: KnownTools): Problem[] {
  const called = turns.flatMap(({ steps }) => steps.flatMap(({ call }) => call ?? []));
  const names = [...new Set([...called, ...tools.bound])];
  return (expect?.effects ?? []).flatMap(({ tool, arguments: args = {} }, index) => {
    const at = ["expect", "effects", index];
    if (!called.includes(tool)) {
      const others = names.includes(tool) ? [] : names;
      const advice = nearest(tool, others) === undefined ? "" : ` ${suggest(tool, others)}`;
      return yaml.problem([...at, "tool"], `No step calls "${tool}", so it can have no effect.${advice}`, {
        severity: "warning",
        replacement: nearestText(tool, others),
      });
    }
    const declared = agent ? undefined : tools.argumentsOf(tool);
    if (!declared) return [];
    return Object.keys(args)
      .filter((name) => !declared.accepts(name))
      .map((name) =>
        yaml.problem(
          [...at, "arguments", name],
          `${tool} has no argument "${name}". ${suggest(name, declared.names)}`,
          {
            severity: "warning",
            part: "key",
            replacement: nearestText(name, declared.names),
          },
        ),
      );
  });
}
