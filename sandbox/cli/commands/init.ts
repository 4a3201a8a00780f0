import { resolve } from "node:path";
import { writeStarter } from "../../config/starter.js";
import { visible } from "../../util/text.js";
import { shortPath } from "../../yaml/problem.js";

export function initCommand(flags: { config?: string }): number {
  const files = writeStarter(resolve(flags.config ?? "gatehouse.yaml"));
  for (const { file, written } of files)
    console.log(visible(written ? `Wrote ${shortPath(file)}` : `Left ${shortPath(file)} as it is.`));
  console.log(visible(`Next: gatehouse replay ${shortPath(files[1].file)}`));
  return 0;
}
