import type { Config } from "../config/config.js";
import { mayBeMocked } from "../config/known-tools.js";
import { publishedName } from "../gate/published-name.js";
import { IS_MOCK, type Tool, type ToolDefinition } from "../gate/tool.js";
import { Interceptor } from "../host/interceptor.js";
import { jcs } from "../intent/canonical.js";
import { MOCK_SERVER, type Mocks } from "../mocks/mocks.js";
import type { Secrets } from "../record/secrets.js";
import { type Json, isJsonObject } from "../util/json.js";
import { publishedDefinition } from "./published-definition.js";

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
  const takenIds = new Map<Json, string>();
  return [...tools].flatMap(([name, tool]) => {
    // A mock's own definition needs no mending.
    const published = (definition: ToolDefinition) =>
      tool[IS_MOCK] && definition === tool.definition
        ? definition
        : publishedDefinition(definition, tool.ownName ?? name, takenIds);
    if (!enforced) return [published(tool.definition)];
    const binding = config.bindings.get(name);
    if (!binding) return [];
    const definition = tool.definitionChange?.accepted ?? tool.definition;
    const narrowed = binding.entry.arguments;
    return [published(narrowed ? { ...definition, inputSchema: { type: "object", ...narrowed } } : definition)];
  });
}

const realNames = new WeakMap<Tools, Map<string, string>>();

/** The name that bindings and records have for a tool. Any name that is no alias comes back as it is. */
export function realName(tools: Tools, published: string): string {
  if (!realNames.has(tools))
    realNames.set(tools, new Map(Array.from(tools.keys(), (name) => [publishedName(name), name])));
  return realNames.get(tools)!.get(published) ?? published;
}

/** A `tools/call` with the real name in place of an alias. */
export function underRealName<Request extends { params: unknown }>(tools: Tools, request: Request): Request {
  const { params } = request;
  if (!isJsonObject(params) || typeof params["name"] !== "string") return request;
  const name = realName(tools, params["name"]);
  return name === params["name"] ? request : { ...request, params: { ...params, name } };
}

/** A model reads definitions, and a server can write anything into one. The mocks' own are ours. */
export function showDefinitions(host: Pick<Interceptor, "saw">, tools: Tools): void {
  for (const [name, tool] of tools) {
    if (tool.server === MOCK_SERVER) continue;
    for (const definition of [tool.definition, tool.definitionChange?.accepted ?? null])
      host.saw("description", name, definition);
  }
}
