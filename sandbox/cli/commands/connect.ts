import type { ConnectMode } from "../../agents/connect/command.js";
import { connectAgent, disconnectAgent } from "../../agents/connect/connect.js";
import { AGENT_TITLES, type Agent } from "../../agents/names.js";
import { projectOf } from "../../agents/project.js";
import { packageFile } from "../../package-files.js";
import { listOf, visible } from "../../util/text.js";
import { shortPath } from "../../yaml/problem.js";

export function connectCommand(agent: Agent, flags: { mode: ConnectMode; remove?: boolean }): number {
  const project = projectOf(process.cwd());
  const lines = flags.remove ? disconnect(project, agent) : connect(project, agent, flags.mode);
  console.log(lines.map(visible).join("\n"));
  return 0;
}

function connect(project: string, agent: Agent, mode: ConnectMode): string[] {
  const launch = {
    node: process.execPath,
    script: packageFile("dist/gatehouse.cjs"),
    ...(process.versions["electron"] !== undefined && { env: { ELECTRON_RUN_AS_NODE: "1" } }),
  };
  const { file, change, events, todo, notes } = connectAgent(project, agent, { launch, mode });
  const hooks = `hooks for ${listOf(events, "and")}`;
  const told = {
    created: `Created ${shortPath(file)}, with ${hooks}.`,
    added: `Added ${hooks} to ${shortPath(file)}.`,
    updated: `Updated the ${hooks} in ${shortPath(file)}. The mode is ${mode}.`,
    none: `${shortPath(file)} already has these hooks, so nothing changed.`,
  };
  return [told[change], "", "Still to do:", ...todo.map((step) => `  ${step}`), "", ...notes];
}

function disconnect(project: string, agent: Agent): string[] {
  const { file, change } = disconnectAgent(project, agent);
  if (change === "none") return [`There are no hooks of Gatehouse in ${shortPath(file)}, so nothing changed.`];
  return [
    change === "deleted"
      ? `Removed ${shortPath(file)}, which held only the hooks of Gatehouse.`
      : `Removed the hooks of Gatehouse from ${shortPath(file)}.`,
    `If ${AGENT_TITLES[agent]} is running, restart it.`,
  ];
}
