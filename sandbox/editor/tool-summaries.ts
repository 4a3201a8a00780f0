import type { Config } from "../config/config.js";
import { rulesFor } from "../gate/checks/rules.js";
import { signInState } from "../mcp/upstream/oauth/accounts.js";
import { RunningConfig } from "../runtime/running-config.js";
import type { Tools } from "../runtime/tools.js";
import type { ServerSummary, ToolSummary } from "./protocol.js";

/** Every tool and every binding, for the Tools tree. */
export function summarizeTools(config: Config, tools: Tools): ToolSummary[] {
  return [...new Set([...config.bindings.keys(), ...tools.keys()])].map((name) => {
    const binding = config.bindings.get(name);
    const tool = tools.get(name);
    const change = tool?.definitionChange ?? null;
    const description = tool?.definition["description"];
    return {
      name,
      description: typeof description === "string" ? description : "",
      server: tool?.server ?? null,
      inputSchema: binding?.entry.arguments ?? tool?.definition.inputSchema ?? null,
      definitionChange: config.secrets?.conceal(change) ?? change,
      misfit: tool?.misfit ?? null,
      asksIfUnbound: config.bindingForUnbound !== undefined,
      binding: binding
        ? {
            at: binding.at,
            target: binding.target,
            channel: binding.channel,
            channelAttested: config.host.channels.some((channel) => channel === binding.channel),
            readOnly: binding.readOnly,
            pinned: binding.entry.pin ?? false,
            sensitive: Array.from(binding.sensitive, ([argument, guard]) => ({
              ...guard,
              name: argument,
              origins: [...guard.origins],
            })),
            free: binding.free && {
              names: binding.free,
              at: binding.written.yaml.place([...binding.written.path, "free"]),
            },
            returns: Object.entries(binding.entry.returns ?? {}).map(([field, trust]) => ({
              field,
              origin: typeof trust === "string" ? trust : `${trust.origin}${trust.when ? ", on a condition" : ""}`,
              at: binding.written.yaml.place([...binding.written.path, "returns", field]),
            })),
            rules: rulesFor(config.rules, name).map(({ id, verdict, when, at }) => ({
              id,
              verdict,
              when: when?.source,
              at,
            })),
          }
        : null,
    };
  });
}

export function summarizeServers(running: RunningConfig | undefined): ServerSummary[] {
  return (running?.current.config.servers ?? []).map((server) => {
    const { name, written } = server;
    const upstream = running?.upstreams.find((candidate) => candidate.name === name);
    const state = !upstream || upstream.problem !== undefined ? "failed" : upstream.tools ? "running" : "starting";
    const problem = upstream?.problem;
    return { name, state, problem, signIn: signInState(server, problem), at: written.yaml.place(written.path) };
  });
}
