// Where the real agents are, and what this machine needs to run them.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Unavailable } from "../../support/unavailable.js";

const FOLDER = process.env.GATEHOUSE_AGENTS ?? join(homedir(), ".cache/gatehouse/agents");
const installed = (path: string) => join(FOLDER, "node_modules", path);

/** Each one's command. None needs its package's install script to have run. */
export const PROGRAMS = {
  claude: [installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`)],
  codex: [process.execPath, installed("@openai/codex/bin/codex.js")],
  copilot: [installed(`@github/copilot-linux-${process.arch}/copilot`)],
  gemini: [process.execPath, installed("@google/gemini-cli/bundle/gemini.js")],
};

export type RealAgent = keyof typeof PROGRAMS;

/** The option with which `unshare` gives a program a network of its own. Only root may do without a user namespace. */
export function unshareOption(): string {
  const option = ["-n", "-rn"].find((it) => spawnSync("unshare", [it, "ip", "link", "set", "lo", "up"]).status === 0);
  if (option) return option;
  throw new Unavailable("An agent runs only with no network. That takes Linux, `ip` (iproute2) and `unshare -n`.");
}

export function requireAgents(): void {
  unshareOption();
  if (Object.values(PROGRAMS).flat().every(existsSync)) return;
  throw new Unavailable(
    `The agents are not in ${FOLDER}. Set GATEHOUSE_AGENTS, or run: ` +
      `npm install --ignore-scripts --prefix "${FOLDER}" $(cat test/agents/real/packages.txt)`,
  );
}
