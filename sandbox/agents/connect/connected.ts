// Which agents a project has connected, by their files alone.
import { existsSync } from "node:fs";
import { unlessBroken } from "../../yaml/problem.js";
import { AGENTS, type Agent } from "../names.js";
import type { ConnectMode } from "./command.js";
import { ownEntries } from "./entries.js";
import { FORMATS } from "./formats.js";
import { readHookFile } from "./hook-file.js";

export interface Connection {
  agent: Agent;
  file: string;
  mode: ConnectMode;
  /** The script that the hooks run. */
  script: string;
  /** A hook names a script or a Node that is gone. Connecting again mends it. */
  isStale: boolean;
}

/** An agent whose file does not parse is not connected, since it cannot read its hooks either. */
export function connectedAgents(project: string): Connection[] {
  return AGENTS.flatMap((agent) => {
    const { file = "", text = "" } = unlessBroken(() => readHookFile(project, agent)) ?? {};
    const [deciding] = ownEntries(text, agent, [FORMATS[agent].beforeTool]);
    if (!deciding) return [];
    const isStale = ownEntries(text, agent).some(({ node, script }) => !existsSync(node) || !existsSync(script));
    return { agent, file, mode: deciding.mode, script: deciding.script, isStale };
  });
}
