// Turns the entries under `tools:` and `rules:` into what host and gate use.
import { compileCondition } from "../gate/condition.js";
import type { Binding, Rule, SensitiveArgument } from "../gate/policy.js";
import { placeholdersOf, templateProblem } from "../guard/target.js";
import { parseFieldPath } from "../origins/argument-paths.js";
import type { FieldTrust } from "../origins/policy.js";
import type { Problem } from "../yaml/problem.js";
import type { Locator, Path } from "../yaml/yaml-file.js";
import type { BindingEntry, RuleEntry } from "./config-schema.js";
import { compileSchema, jsonSchemaArguments } from "./json-schema.js";
import { buildSensitive } from "./sensitive.js";

export interface ConfiguredBinding extends Binding {
  entry: BindingEntry;
  /** Where the entry stands. */
  written: Written;
}

export interface ConfiguredRule extends Rule {
  written: Written;
}

export interface Written {
  yaml: Locator;
  path: Path;
}

export function buildBinding(
  tool: string,
  entry: BindingEntry,
  written: Written,
  problems: Problem[],
): ConfiguredBinding {
  const { yaml, path } = written;
  const targetProblem = templateProblem(entry.target);
  if (targetProblem) problems.push(yaml.problem([...path, "target"], targetProblem));
  const compiled = entry.arguments && compileSchema(entry.arguments);
  if (typeof compiled === "object")
    problems.push(
      yaml.problem([...path, "arguments"], `This is not a valid JSON Schema: ${compiled.problem}.`, { part: "key" }),
    );

  const sensitive = new Map<string, SensitiveArgument>();
  for (const [name, given] of Object.entries(entry.sensitive ?? {})) {
    sensitive.set(name, buildSensitive(given, { yaml, path: [...path, "sensitive", name] }, problems));
  }

  const returns = Object.entries(entry.returns ?? {}).flatMap(([field, given]): FieldTrust[] => {
    const steps = parseFieldPath(field);
    if (steps) return [{ path: steps, ...(typeof given === "string" ? { origin: given } : given) }];
    const message = `"${field}" is not a field path. Write it like phone, orders[].id or prices.*, or $ for the whole result.`;
    problems.push(yaml.problem([...path, "returns", field], message, { part: "key" }));
    return [];
  });

  return {
    tool,
    action: entry.action ?? fitName(tool),
    operation: entry.operation ?? fitName(tool),
    system: entry.system ?? fitName(/^[\w.-]+/.exec(entry.target)?.[0] ?? tool),
    target: entry.target,
    consequential: entry.consequential ?? [
      ...new Set([
        ...placeholdersOf(entry.target),
        ...[...sensitive.keys()].map((name) => /^[^.[]+/.exec(name)?.[0] ?? name),
      ]),
    ],
    argumentsSchema: entry.arguments && jsonSchemaArguments(entry.arguments),
    channel: entry.channel,
    readOnly: entry.readOnly ?? false,
    sensitive,
    free: entry.free,
    returns,
    at: yaml.place(path),
    channelAt: yaml.place([...path, "channel"]),
    entry,
    written,
  };
}

export function buildRule({ when, ...entry }: RuleEntry, written: Written, problems: Problem[]): ConfiguredRule {
  const { yaml, path } = written;
  const rule = { ...entry, at: yaml.place(path), written };
  if (when === undefined) return rule;
  const condition = compileCondition(String(when));
  if (!("problem" in condition)) return { ...rule, when: condition };
  const hint = /\b(?:and|or|not)\b|[^=!<>]=[^=]/i.test(String(when)) ? " CEL writes &&, ||, ! and ==." : "";
  problems.push(
    yaml.problem(
      [...path, "when"],
      `The condition of rule "${entry.id}" is not valid CEL: ${condition.problem}.${hint}`,
    ),
  );
  return rule;
}

/** An action is a lower-case word that starts with a letter. */
function fitName(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z\d._:-]/g, "_")
    .replace(/^(?![a-z])/, "tool_");
}
