// Runs each benchmark in a process of its own, or only those that are named.
import { spawnSync } from "node:child_process";
import { packageFile } from "../../sandbox/package-files.js";

const BENCHMARKS = [
  "calls",
  "start",
  "hook",
  "day",
  "review",
  "endurance",
  "origins",
  "probe",
  "reload",
  "panel",
  "burst",
];

const named = process.argv.slice(2);
const unknown = named.find((name) => !BENCHMARKS.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${BENCHMARKS.join(", ")}.`);
  process.exit(2);
}
for (const name of named.length > 0 ? named : BENCHMARKS) {
  const { status } = spawnSync(process.execPath, ["--import", "tsx", packageFile(`test/bench/${name}.ts`)], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
