// A desk at which the user has run `gatehouse import` and `gatehouse connect`, and edited nothing.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { GATEHOUSE } from "../../support/command.js";
import { currentRecordsIn } from "../../support/logged-records.js";
import type { Files } from "../../support/temp-folder.js";
import type { RealAgent } from "./installed.js";
import { type Desk, deskFor } from "./run.js";

export function connectedDesk(agent: RealAgent, files: Files): Desk {
  const desk = deskFor(agent, files);
  gatehouseAt(desk, "import");
  gatehouseAt(desk, "connect", agent);
  return desk;
}

/** What the command printed. It has to end well. */
export function gatehouseAt({ project, env }: Desk, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, [GATEHOUSE, ...args], {
    cwd: project,
    env,
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** A path in the state folder of the desk's one project, if that holds it. */
function inState({ root }: Desk, name: string): string | undefined {
  const home = join(root, "state/gatehouse");
  return (existsSync(home) ? readdirSync(home) : []).map((folder) => join(home, folder, name)).find(existsSync);
}

/** Gives the id that the process had, if there was one. It leaves the agent's process group, so it outlives a run. */
export function killBackground(desk: Desk): number | undefined {
  const file = inState(desk, "pid");
  if (file === undefined) return undefined;
  const pid = Number(readFileSync(file, "utf8"));
  try {
    process.kill(pid, "SIGKILL");
    return pid;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
    return undefined;
  }
}

/** The last record of each call in the audit logs. */
export function loggedAt(desk: Desk): any[] {
  const folder = inState(desk, "logs")!;
  const logs = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  return currentRecordsIn(...logs.map((name) => join(folder, name)));
}
