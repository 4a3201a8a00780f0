// Which file to import when none is named.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { connectedAgents } from "../agents/connect/connected.js";
import { AGENT_TITLES, type Agent } from "../agents/names.js";
import { listOf } from "../util/text.js";
import { InputError } from "../yaml/problem.js";
import { listedServers } from "./listed-servers.js";
import { PROJECT_FILES, userFiles } from "./places.js";

export interface ServersFile {
  file: string;
  /** The folder that its servers are for. */
  folder: string;
  notes: string[];
}

/** An agent's settings often list no server, so a file counts only if it has one. */
export async function findServersFile(here: string, project: string): Promise<ServersFile> {
  for (const folder of new Set([here, project]))
    for (const file of PROJECT_FILES.map((name) => join(folder, name)))
      if (await hasServers(file, project)) return { file, folder, notes: [] };
  return findUserFile(project);
}

async function findUserFile(project: string): Promise<ServersFile> {
  const found: { agent: Agent; file: string }[] = [];
  const notes: string[] = [];
  for (const { agent, file } of userFiles()) {
    try {
      if (await hasServers(file, project)) found.push({ agent, file });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      notes.push(`Passed over ${error.message}`);
    }
  }

  const connected = new Set(connectedAgents(project).map(({ agent }) => agent));
  const [chosen, rival] = found.length > 1 ? found.filter(({ agent }) => connected.has(agent)) : found;
  if (chosen && !rival) return { file: chosen.file, folder: project, notes };

  const choices = found.map(({ agent, file }) => `${file} (${AGENT_TITLES[agent]})`);
  const problem =
    found.length === 0
      ? `There is no server in ${listOf(PROJECT_FILES, "or")} here, nor in an agent's own settings. Name the file to import.`
      : `This project lists no server, and several agents do. Name the file to import: ${listOf(choices, "or")}.`;
  throw new InputError([problem, ...notes].join(" "));
}

async function hasServers(file: string, project: string): Promise<boolean> {
  return existsSync(file) && (await listedServers(file, project)).length > 0;
}
