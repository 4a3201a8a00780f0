// Both are made once for each run, outside the checkout. The processes that a run starts inherit them.
import { join } from "node:path";
import { runScript } from "./checkout.js";
import { installExtension } from "./code-server.js";
import { tempFolder } from "./temp-folder.js";

/** The last build, packed as `npm run package` packs it. */
export function packagedExtension(): string {
  if (!process.env.GATEHOUSE_TEST_VSIX) {
    const file = join(tempFolder(), "gatehouse.vsix");
    runScript(".tools/package.mjs", file);
    process.env.GATEHOUSE_TEST_VSIX = file;
  }
  return process.env.GATEHOUSE_TEST_VSIX;
}

/** An editor's folder of extensions, with that package installed. */
export function installedExtension(): string {
  return (process.env.GATEHOUSE_TEST_EXTENSIONS ??= installExtension(packagedExtension()));
}
