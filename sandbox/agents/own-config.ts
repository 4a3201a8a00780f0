// The user's configuration as far as an agent's calls need it. No server is started and no module is run.
import type { Config } from "../config/config.js";
import { DEMO_CONFIG, findConfig } from "../config/locate.js";
import { launchOf } from "../mcp/upstream/launch.js";
import { Secrets } from "../record/secrets.js";
import { linted, readConfig } from "../runtime/open-config.js";
import { throwIfErrors, unlessBroken } from "../yaml/problem.js";

/** Undefined where the folder has none. The demo is not a default here, since an agent's calls are real. */
export function ownConfigFile(folder: string): string | undefined {
  const file = findConfig(folder);
  return file === DEMO_CONFIG ? undefined : file;
}

/** Throws an InputError for a mistake that the gate cannot safely run with. `uses` gets each file that it names. */
export function openOwnConfig(file: string, uses?: (file: string) => void): Config {
  const { config, problems } = linted(readConfig(file, uses));
  throwIfErrors(problems.filter((problem) => problem.opensGateFor !== undefined));
  const secrets = config.servers.flatMap((server) => unlessBroken(() => launchOf(server))?.secrets ?? []);
  return { ...config, secrets: new Secrets(secrets) };
}
