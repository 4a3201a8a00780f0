// The kinds of test: what each needs, and how it is cut into jobs.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { requireAgents } from "../agents/real/installed.js";
import { findBrowser, NO_BROWSER } from "./browser.js";
import { ROOT } from "./checkout.js";
import { hasCodeServer, NO_CODE_SERVER } from "./code-server.js";
import { downloadDesktop } from "./host-on-desktop.js";
import type { Job } from "./jobs.js";
import { Unavailable } from "./unavailable.js";
import { installedExtension } from "./vsix.js";

/** Each gives its jobs, or throws `Unavailable`. The long ones come first, so that no core idles at the end. */
export const KINDS: Record<string, (grep: string) => Job[] | Promise<Job[]>> = {
  ui(grep) {
    if (!findBrowser()) throw new Unavailable(NO_BROWSER);
    if (!hasCodeServer()) throw new Unavailable(NO_CODE_SERVER);
    installedExtension();
    const largestFirst = testFiles(".ui.ts").toSorted((a, b) => sizeOf(b) - sizeOf(a));
    const flags = ["--require=./test/support/evidence.ts", "--timeout=180000", "--slow=60000"];
    return mochaJobs(largestFirst, 1, grep, flags);
  },

  async host(grep) {
    const desktop = process.env.GATEHOUSE_VSCODE ?? (hasCodeServer() && findBrowser() ? "" : await downloadDesktop());
    const args = ["--import=tsx", "test/support/run-host-tests.ts", desktop];
    return [{ title: "*.host.ts", args, env: { GATEHOUSE_TEST_GREP: grep } }];
  },

  agents(grep) {
    requireAgents();
    return mochaJobs(testFiles(".agent.ts"), 4, grep, ["--timeout=180000", "--slow=60000"]);
  },

  // The suite needs Node 22, which code-server brings.
  conformance(grep) {
    if (!hasCodeServer()) throw new Unavailable(NO_CODE_SERVER);
    return mochaJobs(testFiles(".conformance.ts"), 1, grep, ["--timeout=180000", "--slow=60000"]);
  },

  browser(grep) {
    if (!findBrowser()) throw new Unavailable(NO_BROWSER);
    return mochaJobs(testFiles(".browser.ts"), 4, grep, ["--timeout=120000"]);
  },

  unit: (grep) => mochaJobs(testFiles(".test.ts"), 8, grep),
};

const sizeOf = (file: string) => statSync(join(ROOT, file)).size;

function testFiles(suffix: string): string[] {
  return readdirSync(join(ROOT, "test"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(suffix))
    .map((name) => join("test", name))
    .toSorted();
}

/** A process takes a second to start, which is longer than most files take to run. Under a filter, most run nothing. */
function mochaJobs(files: string[], perJob: number, grep: string, flags: string[] = []): Job[] {
  const size = grep ? files.length : perJob;
  return Array.from({ length: Math.ceil(files.length / size) }, (_, n) =>
    mochaJob(files.slice(n * size, (n + 1) * size), grep, flags),
  );
}

function mochaJob(files: string[], grep: string, flags: string[]): Job {
  const args = [
    "node_modules/mocha/bin/mocha.js",
    "--reporter",
    join(ROOT, "test/support/tally.ts"),
    ...flags,
    ...files,
  ];
  if (grep) args.push(`--grep=${grep}`);
  if (process.env.CI === "true") args.push("--forbid-only");
  return { title: files.length > 1 ? `${files[0]} to ${files.at(-1)}` : files[0], args };
}
