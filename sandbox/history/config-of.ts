import { agentConfig } from "../config/agent-config.js";
import type { Config } from "../config/config.js";
import type { CallRecord } from "../record/record.js";

/** What a conversation is judged by, given the configuration that it names. An agent's has the presets under that. */
export function configOf({ agent }: CallRecord["conversation"], config: Config): Config {
  return agent ? agentConfig(config, agent.folder) : config;
}
