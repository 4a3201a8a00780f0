import { statSync } from "node:fs";
import { join } from "node:path";
import { type Report, checkFolder } from "../../../conformance/run.js";
import { packageFile } from "../../package-files.js";
import { visible } from "../../util/text.js";
import { InputError } from "../../yaml/problem.js";

export async function conformanceCommand(folder: string | undefined, flags: { json?: boolean }): Promise<number> {
  const root = folder ?? packageFile("conformance/vectors");
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`There is no folder ${root}.`);
  const report = await checkFolder(root);
  if (report.counts.length === 0)
    throw new InputError(
      `No .json file under ${root} has the shape of a vector. With no folder, Gatehouse checks its own.`,
    );

  const passed = report.failures.length === 0;
  console.log(
    flags.json ? JSON.stringify({ passed, ...report }, null, 2) : linesOf(report, root).map(visible).join("\n"),
  );
  return passed ? 0 : 1;
}

function linesOf({ counts, failures }: Report, root: string): string[] {
  return [
    ...failures.flatMap(({ file, name, problems }) => [
      `FAILED ${join(root, file)}: ${name}`,
      ...problems.map(({ message }) => `  ${message}`),
    ]),
    ...counts.map(({ kind, passed, total }) =>
      kind === "damaged vector files"
        ? `Damaged vector files, whose cases are not counted: ${total}`
        : `${passed} of ${total} ${kind}`,
    ),
  ];
}
