// Runs a real agent in a project and a home of its own, where it can reach nothing but a scripted model.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { ROOT } from "../../support/checkout.js";
import { ownProcessGroup } from "../../support/process-group.js";
import { type Files, tempFolder, writeFiles } from "../../support/temp-folder.js";
import { MODEL_PORT, PROJECT, SETUPS } from "./agents.js";
import { PROGRAMS, type RealAgent, unshareOption } from "./installed.js";
import { type Script, startModel } from "./model.js";

export interface Desk {
  agent: RealAgent;
  /** Holds the project, the home folder and whatever else the agent writes. */
  root: string;
  project: string;
  /** All of it: nothing is inherited. */
  env: Record<string, string>;
}

export interface Run {
  status: number | null;
  /** What a person would see, from both streams. */
  output: string;
  /** What the model was told of each step, by the step's name. */
  results: Record<string, string>;
}

export function deskFor(agent: RealAgent, files: Files): Desk {
  const root = tempFolder();
  const project = join(root, PROJECT);
  const env = {
    PATH: [dirname(process.execPath), "/usr/bin", "/bin", "/usr/sbin", "/sbin"].join(delimiter),
    HOME: join(root, "home"),
    TMPDIR: join(root, "tmp"),
    XDG_STATE_HOME: join(root, "state"),
    ...SETUPS[agent].env,
  };
  for (const folder of [env.HOME, env.TMPDIR]) mkdirSync(folder);
  writeFiles(root, SETUPS[agent].files(project));
  writeFiles(project, files);
  execFileSync("git", ["init", "--quiet"], { cwd: project, env, stdio: "pipe" });
  return { agent, root, project, env };
}

export async function runAgent({ agent, project, env }: Desk, prompt: string, script: Script): Promise<Run> {
  const model = await startModel(SETUPS[agent].provider, script);
  const offline = [process.execPath, join(ROOT, "test/agents/real/offline.mjs"), String(MODEL_PORT), model.socket];
  // Not a pipe, which a process that the agent left behind would hold open.
  const outputFile = join(tempFolder(), "output");
  const output = openSync(outputFile, "a");
  const child = spawn("unshare", [unshareOption(), ...offline, ...PROGRAMS[agent], ...SETUPS[agent].args(prompt)], {
    cwd: project,
    env,
    stdio: ["ignore", output, output],
    detached: true,
  });
  closeSync(output);
  const group = ownProcessGroup(child.pid!);
  const [status] = await once(child, "exit");
  group.end();
  model.stop();
  if (model.faults.length > 0) throw model.faults[0];
  return { status, output: readFileSync(outputFile, "utf8"), results: model.results };
}
