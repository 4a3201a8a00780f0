import { statSync } from "node:fs";
import { AuditReader } from "../../audit/reader.js";
import { visible } from "../../util/text.js";
import { InputError } from "../../yaml/problem.js";

export async function verifyCommand(file: string, flags: { head?: string }): Promise<number> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new InputError(`There is no file ${file}.`);
  const expectedHead = flags.head
    ?.trim()
    .toLowerCase()
    .replace(/^sha256:/, "");
  if (expectedHead !== undefined && !/^[\da-f]{64}$/.test(expectedHead))
    throw new InputError("--head takes the 64 hex digits that an earlier verify printed.");

  const reader = new AuditReader(file);
  await reader.read();
  const { entries, head, firstBad, tornLine } = reader.state;
  const say = (text: string): void => console.log(visible(text));

  if (firstBad) say(`${file}:${firstBad.line}: the chain breaks at line ${firstBad.line}. ${firstBad.problem}`);
  else say(`The chain holds: ${entries} ${entries === 1 ? "line" : "lines"}.`);
  if (tornLine !== null)
    say(
      `${file}:${tornLine}: line ${tornLine} is torn: its writer stopped in the middle of it. It is not part of the chain.`,
    );
  if (firstBad) return 1;

  say(`Head: ${head ?? "none"}`);
  if (expectedHead === undefined || expectedHead === head) return 0;
  say(`The head is not ${expectedHead}: the log was cut off, rewritten or added to since that hash was taken.`);
  return 1;
}
