// Desktop VS Code's program file, as far as a child process can tell: Node only while ELECTRON_RUN_AS_NODE is set.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { tempFolder, writeFiles } from "./temp-folder.js";

/** Gives the program's path, which has spaces in it as on macOS. Each run as Node is noted in `<path>.runs`. */
export function simulatedElectron(node = process.execPath): string {
  const folder = join(tempFolder(), "Visual Studio Code");
  const program = join(folder, "Code Helper (Plugin)");
  writeFiles(folder, {
    "Code Helper (Plugin)": `#!/bin/sh
[ -n "$ELECTRON_RUN_AS_NODE" ] || { echo "This would open a window." >&2; exit 70; }
exec "${node}" --require "${folder}/electron.cjs" "$@"
`,
    "electron.cjs": `Object.defineProperty(process.versions, "electron", { value: "39.2.7", enumerable: true });
process.execPath = process.argv[0] = ${JSON.stringify(program)};
require("node:fs").appendFileSync(process.execPath + ".runs", process.argv.slice(2).join(" ") + "\\n");
`,
  });
  chmodSync(program, 0o755);
  return program;
}
