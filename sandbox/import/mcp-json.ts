// Turns the servers of an mcp.json, or of an agent's settings, into entries for gatehouse.yaml.
import { InputError, startOf } from "../yaml/problem.js";
import { CLIENTS } from "./clients.js";
import type { Exclusion } from "./excluded-tools.js";
import { type GivenServer, givenServerOf } from "./given-server.js";
import { listedServers } from "./listed-servers.js";
import { workspaceOf } from "./places.js";
import { type Restriction, restrictionsOf } from "./restrictions.js";
import { type Converted, entryOf } from "./server-entry.js";
import { isToml } from "./settings-file.js";

const LONGEST_NAME = 190;

export interface FoundServer extends Converted {
  name: string;
  exclusions: Exclusion[];
}

/** `configFolder` is where the entries will stand. `notes` say what a person still has to do, and what was left out. */
export async function readMcpJson(
  file: string,
  configFolder: string,
  project: string,
): Promise<{ servers: FoundServer[]; leftOut: string[]; notes: string[] }> {
  const listing = await listedServers(file, project);
  const { client, settings, notes } = listing;
  if (listing.servers.size === 0) {
    const keys = isToml(file) ? '"mcp_servers"' : '"servers", "mcpServers", "context_servers" or "mcp"';
    const message = [`There is no server under ${keys}.`, ...notes].join(" ");
    throw new InputError([{ ...startOf(file), severity: "error", message }]);
  }

  const workspace = workspaceOf(file, settings, project);
  const restrictionOf = await restrictionsOf(listing, workspace, notes);
  const servers: FoundServer[] = [];
  const leftOut: string[] = [];
  for (const [name, listed] of listing.servers) {
    const restriction = restrictionOf(name);
    const server = givenServerOf(listed, client, workspace);
    const obstacle = typeof server === "string" ? server : obstacleTo(name, server, restriction, CLIENTS[client].title);
    if (typeof server === "string" || obstacle !== undefined) {
      leftOut.push(name);
      notes.push(`Left out "${name}": ${obstacle}.`);
      continue;
    }
    if (server.leftOut.length > 0) notes.push(`Left out these settings of "${name}": ${server.leftOut.join(", ")}.`);
    const exclusions = [...server.exclusions, ...(restriction.exclusions ?? [])];
    servers.push({ name, exclusions, ...entryOf(name, server, { listing, workspace, configFolder, notes }) });
  }
  return { servers, leftOut, notes: [...new Set(notes)] };
}

function obstacleTo(name: string, { how }: GivenServer, restriction: Restriction, client: string): string | undefined {
  if (restriction.isDisabled) return "it is disabled";
  if (name === "" || name.length > LONGEST_NAME) return `a name needs 1 to ${LONGEST_NAME} characters`;
  if ("url" in how) {
    if (name === "gatehouse" && /^http:\/\/(?:127\.0\.0\.1|localhost):\d+\/mcp$/.test(how.url))
      return "it is Gatehouse itself";
    return /^(?!https?:)\w+:\/\//i.test(how.url) ? "its url starts with neither http:// nor https://" : undefined;
  }
  const words = [how.command, ...(how.args ?? [])];
  if (words.includes("serve") && words.some((word) => /gatehouse(?:\.\w+|@\S+)?$/.test(word)))
    return "it is Gatehouse itself";
  const sandbox = how.sandbox ?? restriction.sandbox;
  return (
    sandbox &&
    `${client} runs it in a sandbox (${sandbox}), and Gatehouse has none. To run it without one, import it from a file that asks for none`
  );
}
