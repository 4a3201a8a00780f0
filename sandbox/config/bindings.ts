// Turns the entries under `tools:` and `rules:` into what host and gate use.
import { type Condition, type Mark, compileCondition, conversationFactsOf, isMarked } from "../gate/condition.js";
import type { Binding, Rule, SensitiveArgument } from "../gate/policy.js";
import { placeholdersOf, resolveTarget, templateProblem } from "../guard/target.js";
import type { Actor } from "../intent/intent.js";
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

  const markOf = (key: "private" | "public"): Mark | undefined => {
    const given = entry[key];
    if (typeof given !== "string") return given;
    // One that does not compile is an error, and closes until it is mended.
    return conditionOf(given, `"${key}" of ${tool}`, { yaml, path: [...path, key] }, problems) ?? true;
  };
  const [privateMark, action] = [markOf("private"), entry.action ?? fitName(tool)];
  const isPrivate: Binding["isPrivate"] = (args, exposure) => {
    const resolved = resolveTarget(entry.target, args);
    const known = { tool, action, args, conversation: conversationFactsOf(exposure) };
    // The host does not know who acts, and has not traced the call yet.
    const unknown = { origins: {}, actor: {} as Actor };
    return isMarked(privateMark ?? false, {
      ...known,
      ...unknown,
      target: "target" in resolved ? resolved.target : "",
    });
  };

  return {
    tool,
    action,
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
    ...(privateMark && { isPrivate }),
    public: markOf("public"),
    publicAt: yaml.place([...path, "public"]),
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
  return {
    ...rule,
    when: conditionOf(String(when), `rule "${entry.id}"`, { yaml, path: [...path, "when"] }, problems),
  };
}

/** Whether anything in a configuration asks what a conversation has read. */
export function readsExposure(bindings: ReadonlyMap<string, Binding>, rules: readonly Rule[]): boolean {
  return (
    [...bindings.values()].some((binding) => binding.public) ||
    rules.some(({ when }) => /\bconversation\b/.test(when?.source ?? ""))
  );
}

function conditionOf(
  source: string,
  owner: string,
  { yaml, path }: Written,
  problems: Problem[],
): Condition | undefined {
  const condition = compileCondition(source);
  if (!("problem" in condition)) return condition;
  const hint = /\b(?:and|or|not)\b|[^=!<>]=[^=]/i.test(source) ? " CEL writes &&, ||, ! and ==." : "";
  problems.push(yaml.problem(path, `The condition of ${owner} is not valid CEL: ${condition.problem}.${hint}`));
  return undefined;
}

/** An action is a lower-case word that starts with a letter. */
function fitName(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z\d._:-]/g, "_")
    .replace(/^(?![a-z])/, "tool_");
}
