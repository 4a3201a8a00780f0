import type { Config } from "./config.js";
import { DEMO_CONFIG, PRESETS } from "./locate.js";
import { withPresets } from "./presets.js";

/** The configuration as the hooks of an agent in `folder` apply it. They run no module and start no server. */
export function agentConfig(config: Config, folder: string): Config {
  if (config.agent) return config.root === folder ? config : { ...config, root: folder };
  if (config.file === DEMO_CONFIG || config.file === PRESETS) return withPresets(undefined, folder);
  const written: Config = {
    ...config,
    files: [...config.files.filter(isYaml), PRESETS],
    bindings: new Map([...config.bindings].filter(([, { written: at }]) => isYaml(at.yaml.file))),
    provided: new Map(),
    runningModules: [],
  };
  return withPresets(written, folder);
}

function isYaml(file: string): boolean {
  return !/\.[cm]?[jt]sx?$/i.test(file);
}
