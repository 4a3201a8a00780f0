// Which binding judges an agent's call. Each agent joins a server's name and its tool's in its own way.
import type { Config } from "../config/config.js";
import { PRESETS } from "../config/locate.js";
import { OWN_TOOL, isPresetName } from "../config/presets.js";
import { publishedName } from "../gate/published-name.js";
import type { AgentCall } from "./agent-event.js";
import type { Agent } from "./names.js";

/** VS Code keeps this much of a server's name. */
const VSCODE_SERVER_CHARACTERS = 13;

/** The agent's own name for the tool, if no binding has another. */
export function bindingNameOf({ tool: given, mcp }: AgentCall, agent: Agent, config: Config): string {
  const { bindings } = config;
  // Codex runs a group's name into its tool's.
  const tool = given.replace(/^multi_agent_v\d+\W?(?=[a-z])/, "");
  if (!mcp && isPresetName(tool)) return bindings.has(OWN_TOOL + tool) ? OWN_TOOL + tool : tool;

  const joined = mcp ? `mcp__${mcp.server}__${mcp.tool}` : tool;
  if (bindings.has(joined)) return joined;
  const { server, name } = mcp ? { server: mcp.server, name: mcp.tool } : partsOf(tool, agent, config);
  return (server !== undefined && bindingOf(server, name, agent, config)) || (bindings.has(tool) ? joined : tool);
}

function partsOf(tool: string, agent: Agent, { servers, bindings }: Config): { server?: string; name: string } {
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? /^(.+?)__(.+)$/.exec(tool) ?? [];
  if (name !== undefined) return { server, name };
  if (agent !== "copilot" && !tool.startsWith("mcp_")) return { name: tool };

  // Both names may hold the character that joins them, so only a known one tells where it splits.
  const rest = tool.replace(/^mcp_/, "");
  const known = servers
    .map((configured) => serverIn(configured.name, agent))
    .filter((start) => plain(rest).startsWith(`${start}_`))
    .toSorted((a, b) => b.length - a.length)[0];
  if (known !== undefined) return { server: known, name: rest.slice(known.length + 1) };
  const ending = [...bindings.keys()]
    .flatMap((bound) => [bound, publishedName(bound)])
    .filter((bound) => plain(rest).endsWith(`_${plain(bound)}`))
    .toSorted((a, b) => b.length - a.length)[0];
  return ending === undefined ? { name: tool } : { server: rest.slice(0, -ending.length - 1), name: ending };
}

function bindingOf(server: string, name: string, agent: Agent, { servers, bindings }: Config): string | undefined {
  const configured = servers.find((candidate) => serverIn(candidate.name, agent) === serverIn(server, agent));
  const published = plain((configured?.entry.prefix ?? "") + name);
  // VS Code names a server as the server names itself, and `gatehouse serve` passes on every server's tools.
  const mayBeAny = !configured && (agent === "vscode" || plain(server) === "gatehouse");
  for (const [bound, { entry, at }] of bindings) {
    const isItsServer = entry.server === undefined || mayBeAny || entry.server === configured?.name;
    const isNamed =
      plain(bound) === published || (plain(publishedName(bound)) === plain(name) && publishedName(bound) !== bound);
    if (isNamed && at?.file !== PRESETS && isItsServer) return bound;
  }
  return undefined;
}

function serverIn(name: string, agent: Agent): string {
  return plain(name).slice(0, agent === "vscode" ? VSCODE_SERVER_CHARACTERS : undefined);
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, "_");
}
