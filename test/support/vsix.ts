import { join } from "node:path";
import { runScript } from "./checkout.js";
import { tempFolder } from "./temp-folder.js";

let vsix: string | undefined;

/** The last build, packed as `npm run package` packs it. Made once for each run, outside the checkout. */
export function packagedExtension(): string {
  if (!vsix) {
    const file = join(tempFolder(), "gatehouse.vsix");
    runScript(".tools/package.mjs", file);
    vsix = file;
  }
  return vsix;
}
