// What is wrong with a configuration that has the right form: names that mean nothing, and arguments left unguarded.
import { namesTool, rulesFor } from "../gate/checks/rules.js";
import { compileCondition } from "../gate/condition.js";
import { placeholdersOf } from "../guard/target.js";
import { nearest, suggest } from "../util/nearest.js";
import { listOf } from "../util/text.js";
import type { Problem } from "../yaml/problem.js";
import { slipAt } from "../yaml/word.js";
import { nearestText, scalarText } from "../yaml/yaml-text.js";
import type { ConfiguredBinding, ConfiguredRule } from "./bindings.js";
import type { Config } from "./config.js";
import type { KnownTools } from "./known-tools.js";
import { agentToolsNamed, judgedAs, presetArguments } from "./lint-agent-names.js";
import { lintArguments } from "./lint-arguments.js";
import { misspeltChannels } from "./lint-channels.js";
import { argumentsRead, lintCondition, misread, nodesIn } from "./lint-conditions.js";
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
    ...own.flatMap((binding) => [...lintBinding(binding, tools), ...lintMarks(binding, config, tools)]),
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
        replacement: provider === undefined ? nearestText(tool, offered) : undefined,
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
        yaml.problem(path, `No tool is named "${tool}". Did you mean "${meant}"?`, {
          ...WARNING,
          replacement: scalarText(meant),
        }),
      );
    return problems;
  }

  const noArgument = (name: string): string => `${tool} has no argument "${name}". ${suggest(name, declared.names)}`;
  for (const name of new Set(placeholdersOf(target).filter((placeholder) => !declared.accepts(placeholder)))) {
    const start = Math.max(target.indexOf(`{${name}}`), target.indexOf(`{${name}?}`)) + 1;
    const word = { text: target, start, end: start + name.length };
    problems.push(yaml.problem([...path, "target"], noArgument(name), slipAt(word, declared.names)));
  }
  for (const [index, name] of (entry.consequential ?? []).entries()) {
    if (!declared.accepts(name))
      problems.push(
        yaml.problem([...path, "consequential", index], noArgument(name), {
          replacement: nearestText(name, declared.names),
        }),
      );
  }
  return problems;
}

/** A condition that fails counts as true, so a slip in one would ask about calls that it was meant to leave alone. */
function lintMarks(
  { tool, entry, written: { yaml, path } }: ConfiguredBinding,
  config: Config,
  tools: KnownTools,
): Problem[] {
  const declared = tools.argumentsOf(tool);
  return (["private", "public"] as const).flatMap((key) => {
    const source = entry[key];
    const condition = typeof source === "string" ? compileCondition(source) : undefined;
    if (!condition || "problem" in condition) return [];
    const { ast } = condition.program;
    const unknown = UNKNOWN_TO_PRIVATE.filter(
      (name) => key === "private" && nodesIn(ast).some(({ op, args }) => op === "id" && args === name),
    );
    const lacking = argumentsRead(ast).filter(({ name }) => declared?.accepts(name) === false);
    return [
      ...lintCondition(ast, { yaml, path: [...path, key] }, [tool], config, tools),
      ...unknown.map((name) =>
        yaml.problem(
          [...path, key],
          `"private" cannot read ${name}, which the host does not know. Use args, tool, action, target or conversation.`,
        ),
      ),
      ...lacking.map((read) =>
        yaml.problem(
          [...path, key],
          `${tool} has no argument "${read.name}". ${suggest(read.name, declared!.names)}`,
          misread(read, declared!.names),
        ),
      ),
    ];
  });
}

function asOwnTool(name: string): string {
  return name.startsWith(OWN_TOOL) ? name : OWN_TOOL + name;
}

function lintRule(
  { id, tools: patterns, when, written: { yaml, path } }: ConfiguredRule,
  config: Config,
  tools: KnownTools,
): Problem[] {
  const covered = tools.bound.filter((name) => patterns?.some((pattern) => namesTool(pattern, name)) ?? true);
  const coversAgents = (patterns ?? ["*"]).some((pattern) => agentToolsNamed(pattern, tools).length > 0);
  const all = tools.complete && !coversAgents ? covered : undefined;
  const problems = when ? lintCondition(when.program.ast, { yaml, path: [...path, "when"] }, all, config, tools) : [];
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
    problems.push(
      yaml.problem([...path, "tools", index], message, {
        severity: "warning",
        replacement: replacement && scalarText(replacement),
      }),
    );
  }
  if (!when) return problems;

  const mayBeGuarded = /\b(?:has|in|tool|action|target)\b/.test(when.source);
  const reads = argumentsRead(when.program.ast);
  for (const read of reads) {
    const { name } = read;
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
      problems.push(
        yaml.problem(
          [...path, "when"],
          `No tool that rule "${id}" covers has an argument "${name}". ${suggest(name, known)}`,
          misread(read, known),
        ),
      );
    } else if (!mayBeGuarded && reads.find((first) => first.name === name) === read) {
      const some = listOf([...lacking.slice(0, 2), ...(lacking.length > 2 ? ["others"] : [])], "and");
      const message = `Rule "${id}" also covers ${some}, where there is no "${name}": there it fails, and so blocks. List its tools, or test has(args.${name}) first.`;
      problems.push(yaml.problem([...path, "when"], message, { severity: "warning" }));
    }
  }
  return problems;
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
