// What a client's settings forbid a server outside its own entry: to run, to run without a sandbox, or to offer a tool.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { listOf, objectOf, objectsOf, textOf } from "../agents/loose-json.js";
import { namesTool } from "../gate/checks/rules.js";
import type { Json, JsonObject } from "../util/json.js";
import { InputError } from "../yaml/problem.js";
import type { Exclusion } from "./excluded-tools.js";
import { type Listing, claudeFolderOf } from "./listed-servers.js";
import { claudeSettingsFile, userFileOf } from "./places.js";
import { readSettings, valueAt } from "./settings-file.js";

export interface Restriction {
  isDisabled?: boolean;
  /** The setting that puts each server with a command in a sandbox. */
  sandbox?: string | undefined;
  exclusions?: Exclusion[];
}

type Restrictions = (server: string) => Restriction;

/** A file that cannot be read is named in `notes`. */
export async function restrictionsOf(listing: Listing, workspace: string, notes: string[]): Promise<Restrictions> {
  const { file, client, settings } = listing;
  const read = async (other: string): Promise<JsonObject> => {
    try {
      return other === file ? settings : existsSync(other) ? await readSettings(other) : {};
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      notes.push(`Passed over a file that may turn off servers or tools: ${error.message}`);
      return {};
    }
  };
  const beside = (agent: "copilot" | "gemini", name: string) => read(join(dirname(userFileOf(agent)), name));

  switch (client) {
    case "claude": {
      const own = await read(file.endsWith(".claude.json") ? file : userFileOf("claude"));
      const inProject = ["settings.json", "settings.local.json"].map((name) => join(workspace, ".claude", name));
      const layers = await Promise.all([claudeSettingsFile(), ...inProject].map(read));
      const forProject = valueAt(own, "projects", claudeFolderOf(workspace, own) ?? "");
      return ofClaude([...layers, objectOf(forProject)], file.endsWith(".mcp.json"));
    }
    case "gemini":
      return ofGemini(
        [await read(userFileOf("gemini")), settings],
        await beside("gemini", "mcp-server-enablement.json"),
      );
    case "copilot":
      return ofCopilot({ ...(await beside("copilot", "config.json")), ...(await beside("copilot", "settings.json")) });
    case "opencode":
      return ofOpenCode(settings);
    case "zed":
      return ofZed(objectOf(settings["agent"]));
    default: {
      const isInside = ["REMOTE_CONTAINERS", "CODESPACES", "DEVCONTAINER"].some((name) => process.env[name] === "true");
      return () => ({ sandbox: settings["customizations"] && !isInside ? "the dev container" : undefined });
    }
  }
}

const allAt = (layers: JsonObject[], ...keys: string[]): string[] =>
  layers.flatMap((layer) => listOf(valueAt(layer, ...keys)).map(textOf));

/** As it stands in a tool's long name. */
const plain = (name: string): string => name.replace(/[^\w-]/g, "_");

/** Whether a pattern can match a name that starts so. */
function mayMatch(pattern: string, start: string): boolean {
  return pattern.startsWith(start) || (pattern.includes("*") && start.startsWith(pattern.split("*", 1)[0]!));
}

function ofClaude(layers: JsonObject[], isProjectFile: boolean): Restrictions {
  const off = [
    ...allAt(layers, "disabledMcpServers"),
    ...(isProjectFile ? allAt(layers, "disabledMcpjsonServers") : []),
  ];
  const denied = allAt(layers, "permissions", "deny").filter((rule) => rule.startsWith("mcp__"));
  return (server) => {
    const start = `mcp__${plain(server)}__`;
    return {
      isDisabled: off.includes(server) || denied.some((rule) => [`${start}*`, start.slice(0, -2)].includes(rule)),
      exclusions: denied
        .filter((rule) => mayMatch(rule, start))
        .map((rule) =>
          rule.includes("*") ? (tool: string) => namesTool(rule, start + plain(tool)) : rule.slice(start.length),
        ),
    };
  };
}

function ofGemini(layers: JsonObject[], enablement: JsonObject): Restrictions {
  const last = (...keys: string[]): Json | undefined =>
    layers.map((layer) => valueAt(layer, ...keys)).findLast((value) => value !== undefined);
  const lower = (names: Json | undefined): string[] => listOf(names).map((name) => textOf(name).toLowerCase());
  const allowed = lower(last("mcp", "allowed") ?? last("allowMCPServers"));
  const excluded = lower([...allAt(layers, "mcp", "excluded"), ...allAt(layers, "excludeMCPServers")]);
  const tools = [...allAt(layers, "tools", "exclude"), ...allAt(layers, "excludeTools")];
  return (server) => {
    const id = server.toLowerCase();
    const starts = [`mcp_${server}_`, `${server}__`];
    return {
      isDisabled:
        excluded.includes(id) ||
        (allowed.length > 0 && !allowed.includes(id)) ||
        valueAt(enablement, id, "enabled") === false,
      sandbox: (last("tools", "sandbox") ?? last("sandbox")) ? "tools.sandbox" : undefined,
      exclusions: tools
        .filter((name) => !name.includes("("))
        .flatMap((name): Exclusion[] => {
          const start = starts.find((it) => mayMatch(name, it)) ?? "";
          // A short name is mostly one of Gemini's own tools, so it counts only if the server offers it.
          return start && !name.includes("*") ? [name.slice(start.length)] : [(tool) => namesTool(name, start + tool)];
        }),
    };
  };
}

function ofCopilot(settings: JsonObject): Restrictions {
  const { enabled, sandboxMcpServers } = objectOf(settings["sandbox"]);
  return (server) => ({
    isDisabled: listOf(settings["disabledMcpServers"]).includes(server),
    sandbox: enabled === true && sandboxMcpServers !== false ? "sandbox.enabled" : undefined,
  });
}

/** Its patterns are over SERVER_TOOL, and the last that matches decides. */
function ofOpenCode({ tools, permission, permissions }: JsonObject): Restrictions {
  const switches = [
    ...Object.entries(objectOf(tools)).map(([pattern, isOn]) => ({ pattern, isOff: isOn === false })),
    ...Object.entries(typeof permission === "string" ? { "*": permission } : objectOf(permission)).map(
      ([pattern, effect]) => ({ pattern, isOff: (valueAt(effect, "*") ?? effect) === "deny" }),
    ),
    ...objectsOf(permissions)
      .filter(({ resource = "*" }) => resource === "*")
      .map(({ action, effect }) => ({ pattern: textOf(action), isOff: effect === "deny" })),
  ];
  return (server) => {
    const start = `${plain(server)}_`;
    const isExcluded = (tool: string): boolean =>
      switches.findLast(({ pattern }) => namesTool(pattern, start + plain(tool)))?.isOff ?? false;
    return { exclusions: switches.some(({ pattern, isOff }) => isOff && mayMatch(pattern, start)) ? [isExcluded] : [] };
  };
}

function ofZed(agent: JsonObject): Restrictions {
  const profile = objectOf(valueAt(agent, "profiles", textOf(agent["default_profile"]) || "write"));
  const permissions = Object.entries(objectOf(valueAt(agent, "tool_permissions", "tools")));
  return (server) => {
    const tools = objectOf(valueAt(profile, "context_servers", server, "tools"));
    const start = `mcp:${server}:`;
    return {
      exclusions: [
        ...Object.keys(tools).filter((tool) => tools[tool] === false),
        ...permissions
          .filter(([key, rules]) => key.startsWith(start) && valueAt(rules, "default") === "deny")
          .map(([key]) => key.slice(start.length)),
        ...(profile["enable_all_context_servers"] === false ? [(tool: string) => tools[tool] !== true] : []),
      ],
    };
  };
}
