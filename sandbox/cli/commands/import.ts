import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { AGENTS } from "../../agents/names.js";
import { projectOf } from "../../agents/project.js";
import { DEMO_CONFIG, findConfig } from "../../config/locate.js";
import { findServersFile } from "../../import/find-servers.js";
import { importServers } from "../../import/import-servers.js";
import { listOf, visible } from "../../util/text.js";
import { shortPath } from "../../yaml/problem.js";
import { readText } from "../../yaml/read-text.js";

export async function importCommand(given: string | undefined, flags: { config?: string }): Promise<number> {
  const here = process.cwd();
  const project = projectOf(here);
  const source =
    given === undefined ? await findServersFile(here, project) : { file: resolve(given), folder: here, notes: [] };
  const nearest = findConfig(here);
  const configFile = resolve(
    flags.config ?? (nearest === DEMO_CONFIG ? join(source.folder, "gatehouse.yaml") : nearest),
  );

  const oldText = existsSync(configFile) ? readText(configFile) : null;
  const { text, servers, tools, asked, notes } = await importServers(source.file, configFile, oldText, project);
  const isChanged = servers.length + tools.length > 0;
  if (isChanged) writeFileSync(configFile, text);

  const lines = [
    ...(given === undefined ? [`Read the servers in ${shortPath(source.file)}.`, ...source.notes] : []),
    servers.length > 0 ? `Added to ${shortPath(configFile)}: ${servers.join(", ")}.` : "There is no new server to add.",
    ...(tools.length > 0 ? [`Drafted a binding for: ${tools.join(", ")}.`] : []),
    ...(asked.length > 0 ? [`A person is asked before each call to: ${asked.join(", ")}.`] : []),
    ...notes,
    ...(tools.length > 0
      ? [
          `Next: read the drafts, then run gatehouse connect AGENT (${listOf(AGENTS, "or")}). Point any other agent at gatehouse serve in place of these servers.`,
        ]
      : []),
  ];
  console.log(lines.map(visible).join("\n"));
  return 0;
}
