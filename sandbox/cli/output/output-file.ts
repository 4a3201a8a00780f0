import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { scenarioName } from "../../config/locate.js";
import { builtInScenarios, workspaceScenarios } from "../../scenario/select.js";
import { messageOf } from "../../util/text.js";
import { InputError } from "../../yaml/problem.js";

// The files that --html and --junit write.

/** With its name forgotten, such a flag takes the next word, which is likely an input. */
export function checkOutput(flag: string, file: string): void {
  const stats = existsSync(file) ? statSync(file) : undefined;
  if (stats?.isDirectory())
    throw new InputError(`${flag} takes the name of the file to write, and ${file} is a folder.`);
  const holdsSomethingElse = stats?.isFile() && /^\s*[^\s<]/.test(readFileSync(file, "utf8"));
  if (holdsSomethingElse)
    throw new InputError(`${flag} would overwrite ${file}, which is no report. Give it the name of the file to write.`);
  if (
    /\.ya?ml$/i.test(file) ||
    [...workspaceScenarios(process.cwd()), ...builtInScenarios()].some((one) => scenarioName(one) === file)
  )
    throw new InputError(`${flag} takes the name of the file to write, and ${file} names an input.`);
}

export function writeOutput(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    const isUnderAFile = ["EEXIST", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "");
    throw new InputError(
      `${file} cannot be written: ${isUnderAFile ? "a part of its path is a file" : messageOf(error)}.`,
    );
  }
}
