// Packs what is already built into a .vsix: the file given, or <name>-<version>.vsix.
import { createVSIX } from "@vscode/vsce";

await createVSIX({
  packagePath: process.argv[2],
  // Every dependency is inside the bundles.
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
  // With no repository to point at, the README's pictures travel in the package.
  rewriteRelativeLinks: false,
});
