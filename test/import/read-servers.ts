import { join } from "node:path";
import { isExcluded } from "../../sandbox/import/excluded-tools.js";
import { readMcpJson } from "../../sandbox/import/mcp-json.js";
import { tempFolder, writeFiles } from "../support/temp-folder.js";
import { atHome } from "./run-import.js";

/** Reads a file in a new project, or with ~/ in a new home folder. `others` are more files, and `env` more variables. */
export async function read(name: string, content, { others = {}, env = {} } = {}) {
  const [project, home] = [tempFolder(), tempFolder()];
  const placeOf = (file: string) => (file.startsWith("~/") ? [home, file.slice(2)] : [project, file]);
  for (const [file, given] of Object.entries({ ...others, [name]: content })) {
    const value = typeof given === "function" ? given(project) : given;
    const [folder, path] = placeOf(file);
    writeFiles(folder, { [path]: typeof value === "string" ? value : JSON.stringify(value) });
  }

  const changes = { ...atHome(home), REMOTE_CONTAINERS: "", CODESPACES: "", DEVCONTAINER: "", ...env };
  const before = { ...process.env };
  Object.assign(process.env, changes);
  try {
    const { servers, notes } = await readMcpJson(join(...placeOf(name)), project, project);
    return {
      entries: JSON.parse(JSON.stringify(Object.fromEntries(servers.map((it) => [it.name, it.entry])))),
      lifted: Object.assign({}, ...servers.map((it) => it.lifted)),
      excluded: (tools: string[]) => tools.filter((tool) => isExcluded(tool, servers[0].exclusions)),
      notes,
    };
  } finally {
    for (const key of Object.keys(changes)) delete process.env[key];
    Object.assign(process.env, before);
  }
}
