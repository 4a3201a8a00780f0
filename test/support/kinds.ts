// The four kinds of test: what each needs, and how it is run.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { findBrowser, NO_BROWSER } from "./browser.js";
import { ROOT, runScript } from "./checkout.js";
import { hasCodeServer, NO_CODE_SERVER } from "./code-server.js";
import { runInCodeServer } from "./host-in-code-server.js";
import { runOnDesktop } from "./host-on-desktop.js";
import { tempFolder } from "./temp-folder.js";
import { Unavailable } from "./unavailable.js";

export interface Request {
  grep: string;
  tallyFile: string;
}

export interface HostRun {
  entry: string;
  workspace: string;
  env: Record<string, string>;
}

/** Each tells whether its process ended well, or throws `Unavailable`. */
export const KINDS: Record<string, (request: Request) => boolean | Promise<boolean>> = {
  unit: (request) => runMocha(request, "test/**/*.test.ts"),

  browser(request) {
    if (!findBrowser()) throw new Unavailable(NO_BROWSER);
    return runMocha(request, "test/**/*.browser.ts", "--timeout=60000");
  },

  host({ grep, tallyFile }) {
    const folder = tempFolder();
    runScript(".tools/prepare-host-tests.mjs", folder);
    const run = !process.env.GATEHOUSE_VSCODE && hasCodeServer() && findBrowser() ? runInCodeServer : runOnDesktop;
    return run({
      entry: join(folder, "host-tests", "host-entry.cjs"),
      workspace: join(folder, "workspace"),
      env: { GATEHOUSE_TEST_GREP: grep, GATEHOUSE_TEST_TALLY: tallyFile },
    });
  },

  ui(request) {
    if (!findBrowser()) throw new Unavailable(NO_BROWSER);
    if (!hasCodeServer()) throw new Unavailable(NO_CODE_SERVER);
    return runMocha(
      request,
      "test/extension/*.ui.ts",
      "--require=./test/support/evidence.ts",
      "--timeout=180000",
      "--slow=60000",
    );
  },
};

function runMocha({ grep, tallyFile }: Request, ...args: string[]): boolean {
  if (grep) args.push(`--grep=${grep}`);
  if (process.env.CI === "true") args.push("--forbid-only");
  const mocha = ["node_modules/mocha/bin/mocha.js", "--reporter", join(ROOT, "test/support/tally.ts"), "--exit"];
  const env = { ...process.env, GATEHOUSE_TEST_TALLY: tallyFile };
  return spawnSync(process.execPath, [...mocha, ...args], { cwd: ROOT, env, stdio: "inherit" }).status === 0;
}
