import { gatehouse } from "../support/command.js";
import { tempFolder } from "../support/temp-folder.js";

const NO_AGENT_HOMES = { CLAUDE_CONFIG_DIR: "", CODEX_HOME: "", COPILOT_HOME: "", GEMINI_CLI_HOME: "" };

/** The environment of a user who has only this home folder. */
export const atHome = (home: string) => ({ HOME: home, USERPROFILE: home, XDG_STATE_HOME: "", ...NO_AGENT_HOMES });

/** With the real home folder, `import` could start the servers of whoever runs the tests. */
export function runImport(cwd: string, { args = [] as string[], env = {}, home = tempFolder() } = {}) {
  return gatehouse(["import", ...args], { cwd, env: { ...atHome(home), ...env } });
}
