import type { Config } from "../config/config.js";
import type { Tool, ToolDefinition } from "../gate/tool.js";
import type { Mocks } from "../mocks/mocks.js";

/** Everything that stands behind the gate, by name. */
export type Toolbox = ReadonlyMap<string, Tool>;

/** A mock stands behind each binding that has its name and no other tool. */
export function toolboxOf(config: Config, mocks: Mocks): Toolbox {
  return new Map([...[...mocks.tools].filter(([name]) => config.bindings.has(name)), ...config.provided]);
}

/** What a client is offered: the tools that a call could reach. */
export function publishedTools(config: Config, toolbox: Toolbox): ToolDefinition[] {
  return [...toolbox].flatMap(([name, { definition }]) => {
    const binding = config.bindings.get(name);
    const narrowed = binding?.entry.arguments;
    return binding ? [narrowed ? { ...definition, inputSchema: { type: "object", ...narrowed } } : definition] : [];
  });
}
