// Each job runs in a process of its own, and leaves its counts in a file for the runner to add up.
import { writeFileSync } from "node:fs";
import Mocha from "mocha";

export interface Tally {
  passes: number;
  failures: number;
  pending: number;
  /** Each failed test's name, with the first line of its error. */
  failed?: string[];
}

/** Mocha's usual report, plus the counts in the file that GATEHOUSE_TEST_TALLY names. */
export default class TallyReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    const file = process.env.GATEHOUSE_TEST_TALLY;
    const failed: string[] = [];
    runner.on("fail", (test, error) => failed.push(`${test.fullTitle()}: ${String(error.message).split("\n")[0]}`));
    if (file) runner.once("end", () => writeFileSync(file, JSON.stringify({ ...runner.stats, failed })));
  }
}
