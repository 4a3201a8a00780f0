// The program that runs the host tests: in code-server, or in the desktop VS Code that its argument names.
import { join } from "node:path";
import { runScript } from "./checkout.js";
import { runInCodeServer } from "./host-in-code-server.js";
import { runOnDesktop } from "./host-on-desktop.js";
import { tempFolder } from "./temp-folder.js";

export interface HostRun {
  entry: string;
  workspace: string;
  env: Record<string, string>;
}

const [desktop] = process.argv.slice(2);
const { GATEHOUSE_TEST_GREP = "", GATEHOUSE_TEST_TALLY = "" } = process.env;
const folder = tempFolder();
runScript(".tools/prepare-host-tests.mjs", folder);

const run: HostRun = {
  entry: join(folder, "host-tests", "host-entry.cjs"),
  workspace: join(folder, "workspace"),
  env: { GATEHOUSE_TEST_GREP, GATEHOUSE_TEST_TALLY },
};
const passed = await (desktop ? runOnDesktop(desktop, run) : runInCodeServer(run));
process.exitCode = passed ? 0 : 1;
