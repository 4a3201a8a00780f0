// `npm test`: runs each kind of test in turn and adds up the counts.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Argument, program } from "commander";
import { KINDS } from "./kinds.js";
import { type Outcome, summarize } from "./summary.js";
import { tempFolder } from "./temp-folder.js";
import { Unavailable } from "./unavailable.js";

program
  .name("npm test --")
  .addArgument(
    new Argument("[kinds...]", "the kinds of test to run; all, if none is given").choices(Object.keys(KINDS)),
  )
  .option("-g, --grep <pattern>", "run only the tests whose full name matches", "")
  .parse();
const { grep } = program.opts();

async function runKind(kind: string): Promise<Outcome> {
  console.log(`\n=== ${kind} tests ===`);
  const tallyFile = join(tempFolder(), "tally.json");
  try {
    const endedWell = await KINDS[kind]({ grep, tallyFile });
    return { kind, endedWell, tally: existsSync(tallyFile) ? JSON.parse(readFileSync(tallyFile, "utf8")) : undefined };
  } catch (error) {
    if (error instanceof Unavailable) return { kind, unavailable: error.message };
    console.error(error);
    return { kind, endedWell: false };
  }
}

const outcomes: Outcome[] = [];
for (const kind of program.args.length > 0 ? program.args : Object.keys(KINDS)) outcomes.push(await runKind(kind));

const { text, ok } = summarize(outcomes, { ci: process.env.CI === "true", filtered: grep !== "" });
console.log(`\n${text}`);
process.exitCode = ok ? 0 : 1;
