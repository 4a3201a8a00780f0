import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./checkout.js";
import type { Tally } from "./tally.js";
import { tempFolder } from "./temp-folder.js";

/** Some tests that run in one process. */
export interface Job {
  title: string;
  /** For Node. */
  args: string[];
  env?: Record<string, string>;
}

export interface JobResult {
  endedWell: boolean;
  tally?: Tally;
  /** Both of its streams. */
  output: string;
  seconds: number;
}

export async function runJob({ args, env }: Job): Promise<JobResult> {
  const folder = tempFolder();
  const [outputFile, tallyFile] = [join(folder, "output"), join(folder, "tally.json")];
  const started = performance.now();
  // Not a pipe, which a process that a test left behind would hold open.
  const output = openSync(outputFile, "a");
  const child = spawn(process.execPath, args, {
    cwd: ROOT,
    env: {
      ...(process.stdout.isTTY && process.stdout.hasColors() && { MOCHA_COLORS: "1" }),
      ...process.env,
      ...env,
      GATEHOUSE_TEST_TALLY: tallyFile,
      // With this set, each of the tests' hundreds of Node processes parses every root certificate. None uses one.
      NODE_EXTRA_CA_CERTS: undefined,
    },
    stdio: ["ignore", output, output],
  });
  closeSync(output);
  // The one signal that Mocha's launcher passes on.
  const end = () => void child.kill("SIGINT");
  process.prependListener("exit", end);
  const [status] = await once(child, "exit").finally(() => process.off("exit", end));
  return {
    endedWell: status === 0,
    tally: existsSync(tallyFile) ? JSON.parse(readFileSync(tallyFile, "utf8")) : undefined,
    output: readFileSync(outputFile, "utf8"),
    seconds: (performance.now() - started) / 1000,
  };
}

/** Works through the items in their order, with at most `lanes` of them under way. */
export async function sideBySide<T>(items: T[], lanes: number, work: (item: T) => Promise<void>): Promise<void> {
  const waiting = items.values();
  await Promise.all(
    Array.from({ length: lanes }, async () => {
      for (const item of waiting) await work(item);
    }),
  );
}
