// Packs what is already built into a .vsix: the file given, or <name>-<version>.vsix.
import { readFileSync, writeFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";

const { repository, contributes } = JSON.parse(readFileSync("package.json", "utf8"));
const readme = readFileSync("README.md", "utf8");

// The editor's page for an extension shows only pictures from the web. vsce points them at the repository, if there
// is one. Otherwise they would show as broken, so the page names the walkthrough, which shows those in the package.
const pointer = `_For pictures, run **Welcome: Open Walkthrough** and choose **${contributes.walkthroughs[0].title}**._`;
writeFileSync("dist/README.md", repository ? readme : readme.replaceAll(/!\[[^\]]*\]\((?!https:)[^)]*\)/g, pointer));

await createVSIX({
  packagePath: process.argv[2],
  readmePath: "dist/README.md",
  // Every dependency is inside the bundles.
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
  rewriteRelativeLinks: repository !== undefined,
});
