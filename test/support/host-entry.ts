// What the editor loads as --extensionTestsPath, whether it is desktop VS Code or code-server.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import Mocha from "mocha";
import TallyReporter from "./tally.js";

export async function run(): Promise<void> {
  const mocha = new Mocha({
    reporter: TallyReporter,
    grep: process.env.GATEHOUSE_TEST_GREP,
    forbidOnly: process.env.CI === "true",
    timeout: 120_000,
    slow: 10_000,
  });
  for (const name of readdirSync(__dirname).sort()) {
    if (name.endsWith(".host.cjs")) mocha.addFile(join(__dirname, name));
  }
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} failed in the extension host.`);
}
