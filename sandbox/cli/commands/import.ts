import { existsSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { AGENTS } from "../../agents/names.js";
import { DEMO_CONFIG, findConfig } from "../../config/locate.js";
import { importServers } from "../../import/import-servers.js";
import { USUAL_MCP_FILES } from "../../import/mcp-json.js";
import { listOf, visible } from "../../util/text.js";
import { InputError, shortPath } from "../../yaml/problem.js";
import { readText } from "../../yaml/read-text.js";

export async function importCommand(given: string | undefined, flags: { config?: string }): Promise<number> {
  const mcpFile = given ?? USUAL_MCP_FILES.find((file) => existsSync(file));
  if (mcpFile === undefined)
    throw new InputError(`There is no ${listOf(USUAL_MCP_FILES, "or")} here. Name the file to import.`);
  const nearest = findConfig(process.cwd());
  const configFile = resolve(flags.config ?? (nearest === DEMO_CONFIG ? "gatehouse.yaml" : nearest));

  const oldText = existsSync(configFile) ? readText(configFile) : null;
  const { text, servers, tools, asked, notes } = await importServers(resolve(mcpFile), configFile, oldText);
  const isChanged = servers.length + tools.length > 0;
  if (isChanged) writeFileSync(configFile, text);

  const lines = [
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
