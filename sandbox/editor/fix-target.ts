// Which configuration a fix for a call is tried on, and which file it goes into.
import { join } from "node:path";
import type { Config } from "../config/config.js";
import { DEMO_CONFIG, PRESETS, findConfig } from "../config/locate.js";
import { presets } from "../config/presets.js";
import { type ConfigFile, ownFileOf } from "../fixes/edited-config.js";
import type { CallRecord } from "../record/record.js";
import { loadScenario } from "../scenario/scenario.js";
import { readText } from "../yaml/read-text.js";
import { isBuiltIn } from "./built-in.js";
import type { Configs } from "./configs.js";
import { configNamedBy } from "./project-agents.js";

const NO_FOLDER = "Open a folder to apply a fix: it goes into that folder's gatehouse.yaml.";
const NOT_YOURS =
  "This scenario is played under a built-in configuration that yours does not extend, so these fixes can only be read.";

export interface FixTarget {
  config: Config;
  own: ConfigFile;
  /** Why a fix can be read and not applied. */
  obstacle: string | null;
}

/** A live or reviewed call goes by the workspace's configuration, since that is what its next try will meet. */
export async function fixTargetOf(
  conversation: CallRecord["conversation"],
  folder: string | null,
  configs: Configs,
): Promise<FixTarget> {
  const { agent, scenario, server } = conversation;
  const main = folder === null ? DEMO_CONFIG : findConfig(folder);
  const named = scenario === undefined ? main : loadScenario(scenario).configFile;
  const isExtended = named === DEMO_CONFIG && configs.inForce(main)?.current.config.files.includes(DEMO_CONFIG);
  // After a fix, a built-in scenario's call is sent again under the workspace's configuration.
  const file = isExtended || (isBuiltIn(named) && conversation.config === main) ? main : named;
  const config = agent && (file === DEMO_CONFIG || file === PRESETS) ? presets() : await inForce(file, configs);
  if (server !== undefined && configNamedBy(conversation, config) !== config)
    throw new Error(
      `This server follows ${conversation.config}. Fixes are offered for the workspace's own configuration only.`,
    );
  if (!isBuiltIn(file)) return { config, own: ownFileOf(config), obstacle: null };

  // The demo's variants extend it by name, so a copy of one is a configuration of its own.
  const starter = config.file === DEMO_CONFIG ? "version: 1\nextends: demo\n" : agent ? "version: 1\n" : readText(file);
  return {
    config,
    own: { file: join(folder ?? process.cwd(), "gatehouse.yaml"), text: starter },
    obstacle: folder === null ? NO_FOLDER : main === DEMO_CONFIG ? null : NOT_YOURS,
  };
}

/** An edit is made to the text on disk, so that text has to be what is in force. */
async function inForce(file: string, configs: Configs): Promise<Config> {
  if (!configs.inForce(file)) await configs.open(file);
  const [running, error] = [configs.inForce(file), configs.errors.get(file)];
  if (error || !running) throw new Error(`The configuration does not load, so no fix can be tried. ${error?.message}`);
  await running.settled();
  return running.current.config;
}
