// Each job runs in a process of its own, and leaves its counts in a file for the runner to add up.
import { writeFileSync } from "node:fs";
import Mocha from "mocha";

export interface Tally {
  passes: number;
  failures: number;
  pending: number;
}

/** Mocha's usual report, plus the counts in the file that GATEHOUSE_TEST_TALLY names. */
export default class TallyReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    const file = process.env.GATEHOUSE_TEST_TALLY;
    if (file) runner.once("end", () => writeFileSync(file, JSON.stringify(runner.stats)));
  }
}
