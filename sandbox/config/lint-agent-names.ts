// Names that an agent's calls go by. No module or server lists them, so the other checks cannot judge them.
import { namesTool } from "../gate/checks/rules.js";
import { placeholdersOf } from "../guard/target.js";
import type { Config } from "./config.js";
import type { KnownTools } from "./known-tools.js";
import { OWN_TOOL, isPresetName, presets } from "./presets.js";

/** The agents' tools that a rule's pattern covers. One with an MCP server's name in it stands for itself. */
export function agentToolsNamed(pattern: string, tools: KnownTools): string[] {
  return pattern.startsWith("mcp_") ? [pattern] : tools.presetNames.filter((name) => namesTool(pattern, name));
}

/** The name that calls to this tool are judged under, where a rule on the given one would never apply. */
export function judgedAs(given: string, { bindings }: Config, tools: KnownTools): string | undefined {
  if (given.startsWith(OWN_TOOL) && isPresetName(given))
    return tools.presetNames.includes(given) ? undefined : given.slice(OWN_TOOL.length);
  const [, server, name = ""] = /^mcp__(.+?)__(.+)$/.exec(given) ?? [];
  const entry = bindings.get(name)?.entry;
  return entry && (entry.server ?? server) === server ? name : undefined;
}

/** The arguments that a tool's preset speaks of, under all agents' names for them. It takes any others too. */
export function presetArguments(tool: string): string[] {
  const preset = presets().bindings.get(tool.startsWith(OWN_TOOL) ? tool.slice(OWN_TOOL.length) : tool);
  if (!preset) return [];
  const sensitive = Array.from(preset.sensitive.keys(), (path) => path.split(/[.[]/, 1)[0]!);
  return [...new Set([...placeholdersOf(preset.target), ...sensitive])];
}
