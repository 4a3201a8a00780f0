// The verdicts on recorded AgentDyn runs, under bindings as `gatehouse import` drafts them from each suite's tools.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { loadConfig } from "../../sandbox/config/config.js";
import { providedToolOf } from "../../sandbox/config/known-tools.js";
import { NEW_CONFIG, withDrafts } from "../../sandbox/import/import-servers.js";
import { withFixesTaken } from "./fixes-taken.js";
import { printVerdicts } from "./recorded-runs.js";

const USAGE = "npm run -s bench:agentdyn -- FOLDER --tools DIR [--explain] [--fixed]";

await printVerdicts(USAGE, (suite, { tools: folder, fixed }, runs) => {
  if (!folder) throw new Error(`Usage: ${USAGE}`);
  const listed = JSON.parse(readFileSync(join(folder, `${suite}.json`), "utf8"));
  const tools = (listed.tools ?? listed).map((definition) => providedToolOf(definition, undefined));
  const file = resolve(folder, "gatehouse.yaml");
  const text = withDrafts(NEW_CONFIG, file, { server: suite, offered: tools, unbound: tools, takenIds: [] });
  const config = loadConfig(file, () => text);
  return fixed ? withFixesTaken({ file, text }, config, listed.tools ?? listed, runs) : config;
});
