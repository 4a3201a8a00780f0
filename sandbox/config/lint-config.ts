// What is wrong with a configuration that has the right form: names that mean nothing, and arguments left unguarded.
import type { ASTNode } from "@marcbachmann/cel-js";
import { namesTool, rulesFor } from "../gate/checks/rules.js";
import { compileCondition } from "../gate/condition.js";
import { rulePatternOf } from "../gate/matches.js";
import { placeholdersOf } from "../guard/target.js";
import { nearest, suggest } from "../util/nearest.js";
import { listOf } from "../util/text.js";
import type { Problem } from "../yaml/problem.js";
import type { ConfiguredBinding, ConfiguredRule, Written } from "./bindings.js";
import type { Config } from "./config.js";
import type { ConfigEntry } from "./config-schema.js";
import type { KnownTools } from "./known-tools.js";
import { agentToolsNamed, judgedAs, presetArguments } from "./lint-agent-names.js";
import { lintArguments } from "./lint-arguments.js";
import { lintReturnsBySchema } from "./lint-returns.js";
import { lintSchema } from "./lint-schemas.js";
import { DEMO_CONFIG } from "./locate.js";
import { OWN_TOOL } from "./presets.js";
import { writtenSecrets } from "./servers.js";

const WARNING = { severity: "warning", part: "key" } as const;

/** The host marks a result as private, and it knows neither. */
export const UNKNOWN_TO_PRIVATE: readonly string[] = ["origins", "actor"];

export function lintConfig(config: Config, tools: KnownTools): Problem[] {
  // The demo's own bindings are sound, and a mistake in them would not be the user's to fix.
  const own = [...config.bindings.values()].filter((binding) => binding.at?.file !== DEMO_CONFIG);
  return [
    ...own.flatMap((binding) => [...lintBinding(binding, tools), ...lintMarks(binding, tools)]),
    ...config.rules.filter((rule) => rule.at?.file !== DEMO_CONFIG).flatMap((rule) => lintRule(rule, config, tools)),
    ...toolsNeverAllowed(config, tools),
    ...unboundTools(config, tools),
    ...misspeltChannels(config),
    ...config.servers.flatMap(writtenSecrets),
  ];
}

function lintBinding(binding: ConfiguredBinding, tools: KnownTools): Problem[] {
  const { tool, target, channel, sensitive, entry, written } = binding;
  const { yaml, path } = written;
  const problems: Problem[] = [];
  if (channel !== undefined && sensitive.size === 0) {
    problems.push(
      yaml.problem(
        [...path, "channel"],
        `${tool} sends data out, but has no sensitive argument: any value from anywhere may go into it.`,
        WARNING,
      ),
    );
  }
  const provider = tools.provided.get(tool)?.server;
  if (tools.complete && entry.server !== undefined && provider !== entry.server) {
    const offered = [...tools.provided.values()].flatMap(({ name, server }) => (server === entry.server ? name : []));
    const advice = provider === undefined ? suggest(tool, offered) : `Server "${provider}" has.`;
    return [
      ...problems,
      yaml.problem(path, `Server "${entry.server}" has no tool "${tool}". ${advice}`, {
        part: "key",
        replacement: nearest(tool, offered),
      }),
    ];
  }

  const declared = tools.argumentsOf(tool);
  problems.push(
    ...lintArguments(binding, declared),
    ...lintSchema(binding, tools),
    ...lintReturnsBySchema(binding, tools),
  );
  if (!declared) {
    const names = tool.startsWith(OWN_TOOL) ? tools.presetNames.map(asOwnTool) : tools.implemented;
    const near = tools.complete ? nearest(tool, names) : undefined;
    const meant = near === undefined || tools.mayBeAgents(tool) ? undefined : near;
    if (meant !== undefined)
      problems.push(
        yaml.problem(path, `No tool is named "${tool}". Did you mean "${meant}"?`, { ...WARNING, replacement: meant }),
      );
    return problems;
  }

  const noArgument = (name: string): string => `${tool} has no argument "${name}". ${suggest(name, declared.names)}`;
  for (const name of placeholdersOf(target).filter((placeholder) => !declared.accepts(placeholder))) {
    const meant = nearest(name, declared.names);
    problems.push(
      yaml.problem([...path, "target"], noArgument(name), {
        replacement:
          meant && JSON.stringify(target.replaceAll(`{${name}}`, `{${meant}}`).replaceAll(`{${name}?}`, `{${meant}?}`)),
      }),
    );
  }
  for (const [index, name] of (entry.consequential ?? []).entries()) {
    if (!declared.accepts(name))
      problems.push(
        yaml.problem([...path, "consequential", index], noArgument(name), {
          replacement: nearest(name, declared.names),
        }),
      );
  }
  return problems;
}

/** A condition that fails counts as true, so a slip in one would ask about calls that it was meant to leave alone. */
function lintMarks({ tool, entry, written: { yaml, path } }: ConfiguredBinding, tools: KnownTools): Problem[] {
  const declared = tools.argumentsOf(tool);
  return (["private", "public"] as const).flatMap((key) => {
    const source = entry[key];
    const condition = typeof source === "string" ? compileCondition(source) : undefined;
    if (!condition || "problem" in condition) return [];
    const { ast } = condition.program;
    const unknown = UNKNOWN_TO_PRIVATE.filter(
      (name) => key === "private" && nodesIn(ast).some(({ op, args }) => op === "id" && args === name),
    );
    const lacking = [...argumentsRead(ast)].filter((name) => declared?.accepts(name) === false);
    return [
      ...brokenPatterns(ast, { yaml, path: [...path, key] }),
      ...unknown.map((name) =>
        yaml.problem(
          [...path, key],
          `"private" cannot read ${name}, which the host does not know. Use args, tool, action, target or conversation.`,
        ),
      ),
      ...lacking.map((name) =>
        yaml.problem([...path, key], `${tool} has no argument "${name}". ${suggest(name, declared!.names)}`, {
          replacement: respelt(condition.source, name, declared!.names),
        }),
      ),
    ];
  });
}

/** The condition with the nearest of the known names in place of this one. */
function respelt(condition: string, name: string, known: readonly string[]): string | undefined {
  const meant = nearest(name, known);
  return meant && JSON.stringify(condition.replace(new RegExp(`\\b${name.replace(/\W/g, "\\$&")}\\b`, "g"), meant));
}

function asOwnTool(name: string): string {
  return name.startsWith(OWN_TOOL) ? name : OWN_TOOL + name;
}

function lintRule(
  { id, tools: patterns, when, written: { yaml, path } }: ConfiguredRule,
  config: Config,
  tools: KnownTools,
): Problem[] {
  const problems = when ? brokenPatterns(when.program.ast, { yaml, path: [...path, "when"] }) : [];
  if (!tools.complete) return problems;
  const names = [...new Set([...tools.bound, ...tools.provided.keys()])];
  for (const [index, pattern] of (patterns ?? []).entries()) {
    if (names.some((name) => namesTool(pattern, name))) continue;
    const other = judgedAs(pattern, config, tools);
    if (other === undefined && agentToolsNamed(pattern, tools).length > 0) continue;
    const replacement = other ?? nearest(pattern, [...names, ...tools.presetNames]);
    const cause =
      other === undefined
        ? `no tool has that name. ${suggest(pattern, replacement === undefined ? names : [replacement])}`
        : `an agent's calls to that tool are judged under the name "${other}".`;
    const message = `Rule "${id}" covers "${pattern}", but ${cause}`;
    problems.push(yaml.problem([...path, "tools", index], message, { severity: "warning", replacement }));
  }
  if (!when) return problems;

  const covered = tools.bound.filter((name) => patterns?.some((pattern) => namesTool(pattern, name)) ?? true);
  const mayBeGuarded = /\b(?:has|in|tool|action|target)\b/.test(when.source);
  for (const name of argumentsRead(when.program.ast)) {
    const lacking = covered.filter((tool) => tools.argumentsOf(tool)?.accepts(name) === false);
    if (lacking.length === 0) continue;
    // An agent's tool has no schema here. It counts if the rule names it, or if its preset knows the argument.
    const mayBeAgents = (patterns ?? ["*"]).some((pattern) =>
      agentToolsNamed(pattern, tools).some(
        (tool) => !covered.includes(tool) && (tool === pattern || presetArguments(tool).includes(name)),
      ),
    );
    if (lacking.length === covered.length && !mayBeAgents) {
      const known = [...new Set(covered.flatMap((tool) => tools.argumentsOf(tool)?.names ?? []))];
      const replacement = respelt(when.source, name, known);
      problems.push(
        yaml.problem(
          [...path, "when"],
          `No tool that rule "${id}" covers has an argument "${name}". ${suggest(name, known)}`,
          { replacement },
        ),
      );
    } else if (!mayBeGuarded) {
      const some = listOf([...lacking.slice(0, 2), ...(lacking.length > 2 ? ["others"] : [])], "and");
      const message = `Rule "${id}" also covers ${some}, where there is no "${name}": there it fails, and so blocks. List its tools, or test has(args.${name}) first.`;
      problems.push(yaml.problem([...path, "when"], message, { severity: "warning" }));
    }
  }
  return problems;
}

/** The names in `args.name`, `args["name"]` and the same on `origins`. */
function argumentsRead(root: ASTNode): Set<string> {
  const names = new Set<string>();
  for (const node of nodesIn(root)) {
    if (node.op !== "." && node.op !== "[]") continue;
    const [object, key] = node.args;
    const name = typeof key === "string" ? key : key.op === "value" && key.args;
    if (object.op === "id" && ["args", "origins"].includes(object.args) && typeof name === "string") names.add(name);
  }
  return names;
}

function brokenPatterns(root: ASTNode, { yaml, path }: Written): Problem[] {
  return nodesIn(root).flatMap((node) => {
    if ((node.op !== "call" && node.op !== "rcall") || node.args[0] !== "matches") return [];
    const given = (node.op === "call" ? node.args[1] : node.args[2]).at(-1);
    if (given?.op !== "value" || typeof given.args !== "string" || rulePatternOf(given.args)) return [];
    const message = `"${given.args}" is not a regular expression, in RE2 or in JavaScript, so the condition fails.`;
    return [yaml.problem(path, message, { severity: "warning" })];
  });
}

function nodesIn(part: unknown): ASTNode[] {
  if (Array.isArray(part)) return part.flatMap(nodesIn);
  if (typeof part !== "object" || part === null || !("op" in part)) return [];
  return [part as ASTNode, ...nodesIn((part as ASTNode).args)];
}

function toolsNeverAllowed({ bindings, rules, yaml }: Config, tools: KnownTools): Problem[] {
  return [...bindings.values()]
    .filter(({ tool }) => rulesFor(rules, tool).every((rule) => rule.verdict === "BLOCK"))
    .filter(({ tool }) => tools.provided.has(tool) || !tools.presetNames.includes(tool))
    .map(({ tool, at, written }) => {
      const message = `No rule allows ${tool}, so every call to it is blocked.`;
      const problem =
        at?.file === DEMO_CONFIG
          ? yaml.problem(["rules"], message, WARNING)
          : written.yaml.problem(written.path, message, WARNING);
      return { ...problem, lacks: { what: "rule" as const, tool } };
    });
}

function unboundTools({ yaml, bindingForUnbound, rules }: Config, tools: KnownTools): Problem[] {
  const isShutOut = (tool: string): boolean =>
    rulesFor(rules, tool).some(({ verdict, when }) => verdict === "BLOCK" && !when);
  return tools.unbound
    .filter(({ name }) => !isShutOut(name))
    .map(({ name: tool }) => ({
      ...yaml.problem(
        ["tools"],
        `${tool} has no binding, so ${bindingForUnbound ? "it is not listed, and a person is asked about each call to it" : "every call to it is refused"}.`,
        WARNING,
      ),
      lacks: { what: "binding" as const, tool },
    }));
}

function misspeltChannels({ host, bindings, yaml }: Config): Problem[] {
  // An inherited list has no place in this file, so a replacement would land on other text.
  if (!(yaml.value as ConfigEntry).host?.channels) return [];
  const used = [...new Set([...bindings.values()].flatMap((binding) => binding.channel ?? []))];
  return host.channels.flatMap((channel, index) => {
    const meant = used.includes(channel) ? undefined : nearest(channel, used);
    const message = `No binding has the channel "${channel}". Did you mean "${meant}"?`;
    return meant === undefined
      ? []
      : [yaml.problem(["host", "channels", index], message, { severity: "warning", replacement: meant })];
  });
}
