// Slips in a scenario's calls. A step that expects to be refused is wrong on purpose, and is left alone.
import type { KnownTools } from "../config/known-tools.js";
import { isPresetName } from "../config/presets.js";
import { nearest, suggest } from "../util/nearest.js";
import type { Problem } from "../yaml/problem.js";
import { stepsOf, type Scenario, type ScenarioStep } from "./scenario.js";

export function lintScenario(scenario: Scenario, tools: KnownTools): Problem[] {
  return stepsOf(scenario).flatMap((step) => lintStep(step, scenario, tools));
}

function lintStep(
  { call, args = {}, expect, path }: ScenarioStep,
  { yaml, agent }: Scenario,
  tools: KnownTools,
): Problem[] {
  const { verdict, reasons } = typeof expect === "string" ? { verdict: expect, reasons: [] } : (expect ?? {});
  if (call === undefined || verdict === "REFUSED" || reasons?.some((code) => code.startsWith("MCP_"))) return [];
  const unbound = (outcome: string, replacement?: string): Problem[] => [
    yaml.problem([...path, "call"], `No binding covers "${call}", so ${outcome}`, { severity: "warning", replacement }),
  ];
  if (agent) {
    // An agent has tools that nothing here knows of, so only a near miss is taken for a slip.
    const names = [...tools.bound, ...tools.presetNames];
    const meant = names.includes(call) ? undefined : nearest(call, names);
    return meant === undefined ? [] : unbound(`a person is asked about the call. Did you mean "${meant}"?`, meant);
  }
  if (tools.complete && !tools.bound.includes(call)) {
    const meant = nearest(call, tools.bound);
    const isAgents = meant === undefined && isPresetName(call);
    const advice = isAgents
      ? "If it is an agent's own tool, add agent: {} to the scenario."
      : suggest(call, tools.bound);
    return unbound(`the call is refused. ${advice}`, meant);
  }

  const declared = tools.argumentsOf(call);
  if (!declared) return [];
  return Object.entries(args).flatMap(([name, value]) => {
    const at = [...path, "args", name];
    if (!declared.accepts(name)) {
      const advice =
        value === null
          ? "Inside { }, a comma starts a new key: put text that holds one in quotes."
          : suggest(name, declared.names);
      return [
        yaml.problem(at, `${call} has no argument "${name}". ${advice}`, {
          severity: "warning",
          part: "key",
          replacement: nearest(name, declared.names),
        }),
      ];
    }
    if (declared.schemaOf(name)?.["type"] !== "string" || (typeof value !== "number" && typeof value !== "boolean"))
      return [];
    return [
      yaml.problem(at, `"${name}" has to be text, but YAML reads ${value} as a ${typeof value}. Put it in quotes.`, {
        replacement: `"${value}"`,
      }),
    ];
  });
}
