// Which file to import when none is named.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { connectedAgents } from "../agents/connect/connected.js";
import { AGENT_TITLES, type Agent } from "../agents/names.js";
import { listOf } from "../util/text.js";
import { InputError, shortPath } from "../yaml/problem.js";
import { listedServers } from "./listed-servers.js";
import { EDITOR_FILES, PROJECT_FILES, userFiles } from "./places.js";

export interface ServersFile {
  file: string;
  /** The folder that its servers are for. */
  folder: string;
  notes: string[];
}

/** An agent's settings often list no server, so a file counts only if it has one. */
export async function findServersFile(here: string, project: string): Promise<ServersFile> {
  const notes: string[] = [];
  for (const folder of new Set([here, project])) {
    const found: string[] = [];
    for (const name of [...PROJECT_FILES, ...EDITOR_FILES]) {
      const file = join(folder, name);
      const mayBeMeant = found.length === 0 && PROJECT_FILES.includes(name);
      if (await hasServers(file, project, mayBeMeant ? undefined : notes)) found.push(file);
    }
    const [file, ...others] = found;
    if (file !== undefined) return { file, folder, notes: [...notes, ...others.map(alsoListed)] };
  }
  return findUserFile(project, notes);
}

function alsoListed(file: string): string {
  return `Left out the servers in ${shortPath(file)}. Name that file to import them.`;
}

async function findUserFile(project: string, notes: string[]): Promise<ServersFile> {
  const found: { agent: Agent; file: string }[] = [];
  for (const known of userFiles()) if (await hasServers(known.file, project, notes)) found.push(known);

  const connected = new Set(connectedAgents(project).map(({ agent }) => agent));
  const [chosen, rival] = found.length > 1 ? found.filter(({ agent }) => connected.has(agent)) : found;
  if (chosen && !rival) {
    const others = found.filter((other) => other !== chosen).map(({ file }) => alsoListed(file));
    return { file: chosen.file, folder: project, notes: [...notes, ...others] };
  }

  const choices = found.map(({ agent, file }) => `${file} (${AGENT_TITLES[agent]})`);
  const problem =
    found.length === 0
      ? `There is no server in ${listOf(PROJECT_FILES, "or")} here, nor in an agent's own settings. Name the file to import.`
      : `This project lists no server, and several agents do. Name the file to import: ${listOf(choices, "or")}.`;
  throw new InputError([problem, ...notes].join(" "));
}

/** Given `notes`, a file that cannot be read is named there, and is no error. */
async function hasServers(file: string, project: string, notes?: string[]): Promise<boolean> {
  try {
    return existsSync(file) && (await listedServers(file, project)).servers.size > 0;
  } catch (error) {
    if (!notes || !(error instanceof InputError)) throw error;
    notes.push(`Passed over ${error.message}`);
    return false;
  }
}
