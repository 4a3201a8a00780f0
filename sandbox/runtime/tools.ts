import type { Config } from "../config/config.js";
import { mayBeMocked } from "../config/known-tools.js";
import type { Tool, ToolDefinition } from "../gate/tool.js";
import { Interceptor } from "../host/interceptor.js";
import { jcs } from "../intent/canonical.js";
import { MOCK_SERVER, type Mocks } from "../mocks/mocks.js";
import type { Secrets } from "../record/secrets.js";

/** Everything that stands behind the gate, by name. */
export type Tools = ReadonlyMap<string, Tool>;

/** A mock stands behind each binding that has its name and no other tool. */
export function toolsOf(config: Config, mocks: Mocks): Tools {
  const { bindings, provided, pins, secrets } = config;
  const tools = new Map([...mocks.tools].filter(([name]) => bindings.has(name) && mayBeMocked(config, name)));
  for (const [name, tool] of provided) {
    const { server = tool.server, pin } = bindings.get(name)?.entry ?? {};
    if (server === tool.server) tools.set(name, pin ? pinnedTo(pins.get(name) ?? null, tool, secrets) : tool);
  }
  return tools;
}

/** The tool, marked if it is not the one that was accepted. `_meta` is for programs, and may differ at each start. */
export function pinnedTo(accepted: ToolDefinition | null, tool: Tool, secrets?: Secrets): Tool {
  const { _meta, ...listed } = tool.definition;
  // What is accepted goes into a file that people commit.
  const current = { ...(secrets?.conceal(listed) ?? listed), name: listed.name };
  const isAccepted = [listed, current].some((form) => jcs(form) === jcs(accepted));
  return { ...tool, definitionChange: isAccepted ? undefined : { accepted, current } };
}

/** What a client is offered: the tools that a call could reach. A changed definition is held back until it is accepted. */
export function publishedTools(config: Config, tools: Tools, { enforced = true } = {}): ToolDefinition[] {
  return [...tools].flatMap(([name, tool]) => {
    if (!enforced) return [tool.definition];
    const binding = config.bindings.get(name);
    const definition = tool.definitionChange?.accepted ?? tool.definition;
    const narrowed = binding?.entry.arguments;
    return binding ? [narrowed ? { ...definition, inputSchema: { type: "object", ...narrowed } } : definition] : [];
  });
}

/** A model reads definitions, and a server can write anything into one. The mocks' own are ours. */
export function showDefinitions(host: Pick<Interceptor, "saw">, tools: Tools): void {
  for (const [name, tool] of tools) {
    if (tool.server === MOCK_SERVER) continue;
    for (const definition of [tool.definition, tool.definitionChange?.accepted ?? null])
      host.saw("description", name, definition);
  }
}
