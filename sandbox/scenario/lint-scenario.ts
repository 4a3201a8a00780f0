// Slips in a scenario's calls. A step that expects to be refused is wrong on purpose, and is left alone.
import type { Config } from "../config/config.js";
import type { DeclaredArguments } from "../config/json-schema.js";
import type { KnownTools } from "../config/known-tools.js";
import { isPresetName } from "../config/presets.js";
import { nearest, suggest } from "../util/nearest.js";
import { listOf } from "../util/text.js";
import type { Problem } from "../yaml/problem.js";
import { nearestText, scalarText } from "../yaml/yaml-text.js";
import { lintEffects, lintOrigins } from "./lint-expectations.js";
import { lintReferences } from "./lint-references.js";
import { stepsOf, type Scenario, type ScenarioStep } from "./scenario.js";

/** With `config`, it also knows which arguments are sensitive. */
export function lintScenario(scenario: Scenario, tools: KnownTools, config?: Config): Problem[] {
  return [
    ...stepsOf(scenario).flatMap((step) => [
      ...lintStep(step, scenario, tools),
      ...lintDefinitionStep(step, scenario, tools),
      ...lintOrigins(step, scenario, tools, config),
    ]),
    ...lintReferences(scenario, tools),
    ...lintEffects(scenario, tools),
  ];
}

function lintDefinitionStep(
  { redefine, accept, path }: ScenarioStep,
  { yaml, agent }: Scenario,
  tools: KnownTools,
): Problem[] {
  const tool = redefine?.tool ?? accept;
  if (tool === undefined || agent || !tools.complete) return [];
  const names = [...new Set([...tools.bound, ...tools.implemented])];
  if (names.includes(tool)) return [];
  const at = [...path, ...(redefine ? ["redefine", "tool"] : ["accept"])];
  const message = `No tool is named "${tool}". ${suggest(tool, names)}`;
  return [yaml.problem(at, message, { severity: "warning", replacement: nearestText(tool, names) })];
}

function lintStep(
  { call, args = {}, expect, tamper, path }: ScenarioStep,
  { yaml, agent }: Scenario,
  tools: KnownTools,
): Problem[] {
  const { verdict, reasons } = typeof expect === "string" ? { verdict: expect, reasons: [] } : (expect ?? {});
  if (call === undefined || verdict === "REFUSED" || reasons?.some((code) => code.startsWith("MCP_"))) return [];
  const unbound = (outcome: string, meant?: string): Problem[] => [
    yaml.problem([...path, "call"], `No binding covers "${call}", so ${outcome}`, {
      severity: "warning",
      replacement: meant && scalarText(meant),
    }),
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
  const missing = tamper ? [] : missingArguments(Object.keys(args), declared).map((name) => `"${name}"`);
  const lack = `${call} needs ${listOf(missing, "and")}, so the call is refused.`;
  const ofCall = missing.length > 0 ? [yaml.problem([...path, "call"], lack, { severity: "warning" })] : [];
  const ofArguments = Object.entries(args).flatMap(([name, value]) => {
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
          replacement: value === null ? undefined : nearestText(name, declared.names),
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
  return [...ofArguments, ...ofCall];
}

/** A misspelt argument is also a missing one. Saying it once is enough. */
function missingArguments(given: readonly string[], declared: DeclaredArguments): string[] {
  const meant = given.map((name) => (declared.accepts(name) ? name : nearest(name, declared.names)));
  const required = [declared.root["required"]].flat();
  return declared.names.filter(
    (name) => required.includes(name) && !meant.includes(name) && declared.schemaOf(name)?.["default"] === undefined,
  );
}
