import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "../../support/temp-folder.js";

export const LAUNCH = { node: "/opt/node/bin/node", script: "/opt/gatehouse/dist/gatehouse.cjs" };

const PLACES = ["HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME"];

/** Gives each test of the suite an empty home folder, which holds the state folder too. */
export function useEmptyHome() {
  const real = { ...process.env };
  const forget = () => PLACES.forEach((name) => delete process.env[name]);
  beforeEach(() => {
    forget();
    process.env.HOME = tempFolder();
  });
  afterEach(() => {
    forget();
    Object.assign(process.env, real);
  });
}

/** Each file's text, and null for each folder. */
export function contentsOf(folder) {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true }).map((name) => {
      const path = join(folder, name);
      return [name, statSync(path).isDirectory() ? null : readFileSync(path, "utf8")];
    }),
  );
}
