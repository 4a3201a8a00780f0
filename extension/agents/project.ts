import { existsSync } from "node:fs";
import { projectOf } from "../../sandbox/agents/project.js";
import { workspaceFolder } from "../workspace.js";

/** The folder that an agent's hooks take for this workspace's project. */
export function currentProject(): string | null {
  const folder = workspaceFolder();
  return folder !== null && existsSync(folder) ? projectOf(folder) : null;
}
