// `npm test`: runs the jobs of every kind side by side, shows each one's output when it ends, and adds up the counts.
import { availableParallelism } from "node:os";
import { Argument, InvalidArgumentError, program } from "commander";
import { type Job, type JobResult, runJob, sideBySide } from "./jobs.js";
import { KINDS } from "./kinds.js";
import { combine, type Outcome, summarize } from "./summary.js";
import { Unavailable } from "./unavailable.js";

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It has to be a whole number, 1 or more.");
  return Number(text);
}

program
  .name("npm test --")
  .addArgument(
    new Argument("[kinds...]", "the kinds of test to run; all, if none is given").choices(Object.keys(KINDS)),
  )
  .option("-g, --grep <pattern>", "run only the tests whose full name matches", "")
  // One more than the cores, since tests also wait. An editor takes about 1 GB, hence the cap.
  .option("-j, --jobs <count>", "how many processes run tests at once", count, Math.min(availableParallelism() + 1, 6))
  .parse();
const { grep, jobs: lanes } = program.opts();

const outcomes: Outcome[] = [];
const results = new Map<string, JobResult[]>();
const queue: (Job & { kind: string })[] = [];
for (const kind of Object.keys(KINDS).filter((name) => program.args.length === 0 || program.args.includes(name))) {
  try {
    for (const job of await KINDS[kind](grep)) queue.push({ ...job, kind });
    results.set(kind, []);
  } catch (error) {
    if (!(error instanceof Unavailable)) console.error(error);
    outcomes.push(error instanceof Unavailable ? { kind, unavailable: error.message } : { kind, endedWell: false });
  }
}

console.log(`Running ${queue.length} jobs, ${lanes} at a time.`);
const failures: string[] = [];
await sideBySide(queue, lanes, async (job) => {
  const result = await runJob(job);
  results.get(job.kind)!.push(result);
  const heading = `${job.kind} tests: ${job.title} (${result.seconds.toFixed(0)} s)`;
  console.log(`\n=== ${heading} ===\n${result.output.trimEnd()}`);
  if (!result.endedWell || !result.tally) {
    const fromItsFailures = result.output.slice(Math.max(0, result.output.search(/^.*\d+ failing/m)));
    failures.push(`\n=== FAILED ${heading} ===\n${fromItsFailures.trimEnd()}`);
  }
});
// Again, where a reader looks first.
for (const failure of failures) console.log(failure);

for (const [kind, parts] of results) outcomes.push(combine(kind, parts));
const { text, ok } = summarize(outcomes, { ci: process.env.CI === "true", filtered: grep !== "" });
console.log(`\n${text}`);
process.exitCode = ok ? 0 : 1;
