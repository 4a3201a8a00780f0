// Adds an mcp.json's servers to a configuration, and drafts bindings for their tools from what they list.
import { dirname, basename } from "node:path";
import { loadConfig } from "../config/config.js";
import { draftBinding, draftServerRules, isAlwaysAsked } from "../config/draft/draft.js";
import { type ProvidedTool, providedToolOf } from "../config/known-tools.js";
import { DEMO_CONFIG } from "../config/locate.js";
import type { ConfiguredServer } from "../config/servers.js";
import type { ToolDefinition } from "../gate/tool.js";
import { withoutUndefined } from "../guard/identity.js";
import { Clients } from "../mcp/upstream/clients.js";
import { type Launch, launchOf } from "../mcp/upstream/launch.js";
import { Upstream } from "../mcp/upstream/upstream.js";
import { Secrets } from "../record/secrets.js";
import { withModules } from "../runtime/modules/load-modules.js";
import type { JsonObject } from "../util/json.js";
import { addEntries, applyEdit } from "../yaml/add-entries.js";
import { InputError } from "../yaml/problem.js";
import { type ReadText, readText } from "../yaml/read-text.js";
import { FORMAT_VERSION } from "../yaml/shared-schemas.js";
import { flowEntries, scalarText } from "../yaml/yaml-text.js";
import { type FoundServer, readMcpJson } from "./mcp-json.js";

export const NEW_CONFIG = `version: ${FORMAT_VERSION}\nunbound: ESCALATE # a person is asked about a tool that a server adds later\n`;

export interface Imported {
  /** The configuration's new text. Nothing is written here. */
  text: string;
  servers: string[];
  tools: string[];
  /** Those of the tools that a person has to approve each time. */
  asked: string[];
  /** What a person still has to do, and what was left out. */
  notes: string[];
}

/** It starts each server once, to ask for its tools. Importing again drafts the bindings that are still missing. */
export async function importServers(
  mcpFile: string,
  configFile: string,
  oldText: string | null,
  project = dirname(configFile),
): Promise<Imported> {
  let text = oldText?.trim() ? oldText : NEW_CONFIG;
  const add = (key: string, entries: string[]): void => {
    text = withEntries(text, configFile, key, entries);
  };
  const read: ReadText = (file) => (file === configFile ? text : readText(file));

  const before = await withModules(loadConfig(configFile, read));
  const { servers: found, notes } = await readMcpJson(mcpFile, dirname(configFile), project);
  const taken = new Set(before.provided.keys());
  const [servers, tools, asked]: [string[], string[], string[]] = [[], [], []];
  const isKnown = ({ name }: FoundServer): boolean => before.servers.some((server) => server.name === name);

  for (const server of [...found.filter(isKnown), ...found.filter((one) => !isKnown(one))]) {
    const { name, lifted } = server;
    const withoutServer = text;
    if (!isKnown(server)) add("servers", [serverText(server)]);
    const configured = loadConfig(configFile, read).servers.find((candidate) => candidate.name === name)!;
    const listed = await toolsOf(configured, lifted);
    if (!isKnown(server)) servers.push(name);
    if (typeof listed === "string") {
      notes.push(
        `${listed} Its entry is now in ${basename(configFile)}: put it right there, and import again to get its bindings.`,
      );
      continue;
    }

    let { prefix = "" } = configured.entry;
    if (!isKnown(server) && listed.some((tool) => taken.has(tool.name))) {
      prefix = `${name.replace(/\W/g, "_").slice(0, 30)}_`;
      text = withoutServer;
      add("servers", [serverText({ ...server, entry: { ...server.entry, prefix } })]);
      notes.push(`The tools of "${name}" start with ${prefix}, since another server has one of their names.`);
    }
    const offered = [
      ...new Map(
        listed.map((tool) => [tool.name, providedToolOf({ ...tool, name: prefix + tool.name }, name)]),
      ).values(),
    ];
    for (const tool of offered) taken.add(tool.name);

    const isBound = (tool: string): boolean => (before.bindings.get(tool)?.at?.file ?? DEMO_CONFIG) !== DEMO_CONFIG;
    const unbound = offered.filter((tool) => !isBound(tool.name) && !tools.includes(tool.name));
    const takenIds = loadConfig(configFile, read).rules.map(({ id }) => id);
    text = withDrafts(text, configFile, { server: name, offered, unbound, takenIds });
    tools.push(...unbound.map((tool) => tool.name));
    asked.push(...unbound.filter((tool) => isAlwaysAsked(tool, offered)).map((tool) => tool.name));
  }
  return { text, servers, tools, asked, notes };
}

interface Drafting {
  server: string;
  offered: readonly ProvidedTool[];
  unbound: readonly ProvidedTool[];
  takenIds: readonly string[];
}

/** A configuration's text, with a binding and a rule for each of a server's tools that has none. */
export function withDrafts(text: string, file: string, { server, offered, unbound, takenIds }: Drafting): string {
  const bound = withEntries(
    text,
    file,
    "tools",
    unbound.map((tool) => draftBinding(tool, offered)),
  );
  return withEntries(bound, file, "rules", draftServerRules(server, unbound, takenIds, offered));
}

function withEntries(text: string, file: string, key: string, entries: readonly string[]): string {
  return entries.length > 0 ? applyEdit(text, addEntries(text, key, entries.join("\n"), file)) : text;
}

function serverText({ name, entry }: FoundServer): string {
  const members = flowEntries(withoutUndefined(entry as Partial<JsonObject>));
  return [`${scalarText(name)}:`, ...members.map((member) => `  ${member}`)].join("\n");
}

/** Its tools, or why it has none to show. */
async function toolsOf(server: ConfiguredServer, lifted: Record<string, string>): Promise<ToolDefinition[] | string> {
  let launch: Launch;
  try {
    launch = launchOf(server, { ...process.env, ...lifted });
  } catch (error) {
    if (error instanceof InputError && error.problems[0]) return error.problems[0].message;
    throw error;
  }
  const upstream = new Upstream(server, launch.how, Clients.ofEveryKind(), {
    changed() {},
    notification() {},
    log() {},
    secrets: () => new Secrets(launch.secrets),
    vacated: async () => {},
  });
  await upstream.refresh().finally(() => upstream.close());
  return upstream.tools ?? `Server "${server.name}" is not running. ${upstream.problem}`;
}
