// The servers that a file lists, whichever editor or agent it is for.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { objectOf } from "../agents/loose-json.js";
import { type Json, type JsonObject, isJsonObject } from "../util/json.js";
import { type ClientName, clientOf } from "./clients.js";
import { readSettings, valueAt } from "./settings-file.js";

/** Where clients keep their list. Of two servers with one name, the later counts. */
const LISTS = [
  ["customizations", "vscode", "settings", "mcp", "servers"],
  ["customizations", "vscode", "mcp", "servers"],
  ["settings", "mcp.servers"],
  ["settings", "mcp", "servers"],
  ["mcp.servers"],
  ["mcp", "servers"],
  ["context_servers"],
  ["mcp_servers"],
  ["mcpServers"],
  ["servers"],
];
/** Files that are about MCP alone, unlike a client's settings. */
const ONLY_MCP = /mcp(?:[_-]config|_settings)?\.json$/;

export interface Listing {
  file: string;
  client: ClientName;
  settings: JsonObject;
  /** Not checked yet. */
  servers: Map<string, Json>;
  /** VS Code's, for ${input:ID}. */
  inputs: Json | undefined;
  notes: string[];
}

export async function listedServers(file: string, project: string): Promise<Listing> {
  const settings = await readSettings(file);
  const client = clientOf(file, settings);
  const paths = LISTS.filter((path) => isJsonObject(valueAt(settings, ...path)));
  const folder = claudeFolderOf(project, settings);
  if (folder !== undefined) paths.push(["projects", folder, "mcpServers"]);
  if (paths.length === 0) {
    if (holdsServers(settings["mcp"]) || client === "opencode") paths.push(["mcp"]);
    else if (holdsServers(settings)) paths.push([]);
  }

  const notes: string[] = [];
  const servers = new Map<string, Json>();
  for (const path of paths)
    for (const [name, server] of Object.entries(objectOf(valueAt(settings, ...path)))) {
      if (name === "$schema") continue;
      if (servers.has(name)) notes.push(`Left out one "${name}": the one under ${path.join(".")} takes its place.`);
      servers.set(name, server);
    }

  const elsewhere = Object.entries(objectOf(settings["projects"]))
    .filter(([other, entry]) => other !== folder && Object.keys(objectOf(valueAt(entry, "mcpServers"))).length > 0)
    .map(([other]) => other);
  if (elsewhere.length > 0) notes.push(`Left out the servers of other projects: ${elsewhere.join(", ")}.`);
  const read = ["$schema", "inputs", ...paths.map(([key]) => key), ...(paths[0]?.length === 0 ? servers.keys() : [])];
  const unread = ONLY_MCP.test(file) ? Object.keys(settings).filter((key) => !read.includes(key)) : [];
  if (unread.length > 0) notes.push(`Left out these settings of ${basename(file)}: ${unread.join(", ")}.`);

  const inputs = valueAt(settings, ...(paths.at(-1)?.slice(0, -1) ?? []), "inputs") ?? settings["mcp.inputs"];
  return { file, client, settings, servers, inputs, notes };
}

/** The key under `projects` in Claude Code's file. It goes by a repository's root. */
export function claudeFolderOf(project: string, settings: JsonObject): string | undefined {
  let root = project;
  while (!existsSync(join(root, ".git")) && root !== dirname(root)) root = dirname(root);
  const folders = Object.keys(objectOf(settings["projects"]));
  const keyOf = (wanted: string): string | undefined => folders.find((folder) => resolve(folder) === wanted);
  return keyOf(project) ?? (existsSync(join(root, ".git")) ? keyOf(root) : undefined);
}

/** With no key to say so, all of it has to look like servers. */
function holdsServers(block: Json | undefined): boolean {
  const members = Object.entries(objectOf(block)).flatMap(([key, member]) => (key === "$schema" ? [] : [member]));
  return (
    members.every(isJsonObject) &&
    members.some((member) => ["command", "url", "httpUrl", "serverUrl"].some((key) => key in member))
  );
}
