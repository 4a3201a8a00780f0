// Slips in a scenario's calls. A step that expects to be refused is wrong on purpose, and is left alone.
import type { KnownTools } from "../config/known-tools.js";
import { nearest, suggest } from "../util/nearest.js";
import type { Problem } from "../yaml/problem.js";
import { stepsOf, type Scenario, type ScenarioStep } from "./scenario.js";

export function lintScenario(scenario: Scenario, tools: KnownTools): Problem[] {
  return stepsOf(scenario).flatMap((step) => lintStep(step, scenario, tools));
}

function lintStep({ call, args = {}, expect, path }: ScenarioStep, { yaml }: Scenario, tools: KnownTools): Problem[] {
  const { verdict, reasons } = typeof expect === "string" ? { verdict: expect, reasons: [] } : (expect ?? {});
  if (call === undefined || verdict === "REFUSED" || reasons?.some((code) => code.startsWith("MCP_"))) return [];
  if (tools.complete && !tools.bound.includes(call)) {
    const message = `No binding covers "${call}", so the call is refused. ${suggest(call, tools.bound)}`;
    return [yaml.problem([...path, "call"], message, { severity: "warning", replacement: nearest(call, tools.bound) })];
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
