// The names that a configuration gives to tools and their arguments, with what is known of each.
import { leavesOf } from "../config/argument-leaves.js";
import type { Config } from "../config/config.js";
import type { KnownTools } from "../config/known-tools.js";
import { presetArguments } from "../config/lint-agent-names.js";
import { pathsOf } from "../config/schema-paths.js";
import { namesTool } from "../gate/checks/rules.js";
import { Mocks } from "../mocks/mocks.js";

export interface Word {
  label: string;
  kind: "key" | "constant" | "tool" | "argument" | "name";
  /** Plain text, which may come from a tool. */
  about?: string;
  /** Another place has it already, so it is explained on hover and not offered. */
  isTaken?: boolean;
}

export interface Knowledge {
  config: Config;
  tools: KnownTools;
  /** What the tools of modules and servers say of themselves. */
  descriptions?: ReadonlyMap<string, string>;
}

let mocks: Mocks | undefined;

export function toolWords(names: readonly string[], { config, tools, descriptions }: Knowledge): Word[] {
  return names.map((label) => {
    const mock = tools.provided.has(label) ? undefined : (mocks ??= new Mocks()).tools.get(label);
    const target = config.bindings.get(label)?.target;
    const about = lines(
      descriptions?.get(label) ?? mock?.definition["description"],
      tools
        .argumentsOf(label)
        ?.names.join(", ")
        .replace(/^(?=.)/, "Arguments: "),
      target && `Target: ${target}`,
    );
    return { label, kind: "tool", about };
  });
}

/** The agents' own tools that the configuration has no binding for. */
export function presetWords({ config, tools }: Knowledge): Word[] {
  return tools.presetNames
    .filter((name) => !config.bindings.has(name))
    .map((label) => {
      const about = lines(
        "A coding agent's own tool, which the presets bind and allow.",
        presetArguments(label)
          .join(", ")
          .replace(/^(?=.)/, "Arguments: "),
      );
      return { label, kind: "tool", about };
    });
}

export function argumentWords(toolNames: readonly string[], { config, tools }: Knowledge): Word[] {
  return toolNames.flatMap((tool) => {
    const declared = tools.argumentsOf(tool);
    const isAgents = tools.mayBeAgents(tool) && config.bindings.get(tool)?.entry.server === undefined;
    return (declared?.names ?? (isAgents ? presetArguments(tool) : [])).map((label): Word => {
      const { type, description } = declared?.schemaOf(label) ?? {};
      const about = lines(description, `An argument of ${tool}${typeof type === "string" ? `: ${type}` : ""}.`);
      return { label, kind: "argument", about };
    });
  });
}

/** A tool's arguments, each followed by the paths inside it. */
export function pathWords(tool: string, knowledge: Knowledge): Word[] {
  const declared = knowledge.tools.argumentsOf(tool);
  if (!declared) return argumentWords([tool], knowledge);
  const topLevel = new Map(argumentWords([tool], knowledge).map((word) => [word.label, word]));
  const leaves = new Map(leavesOf(declared.root).map((leaf) => [leaf.path, leaf]));
  return pathsOf(declared).map((label) => {
    const { description, keys = [] } = leaves.get(label) ?? {};
    const about = lines(description, `Inside the argument ${keys[0]} of ${tool}.`);
    return topLevel.get(label) ?? { label, kind: "argument", about };
  });
}

/** With no patterns, a rule covers every tool. */
export function toolsCovered(patterns: readonly string[], names: readonly string[]): string[] {
  return names.filter((name) => patterns.length === 0 || patterns.some((pattern) => namesTool(pattern, name)));
}

export function plainWords(labels: readonly string[], about: string): Word[] {
  return labels.map((label) => ({ label, kind: "name", about }));
}

function lines(...parts: unknown[]): string {
  return parts.filter((part) => typeof part === "string" && part !== "").join("\n");
}
