// Opens the sample workspace in VS Code with this checkout as an extension, or says how to.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";

const args = [`--extensionDevelopmentPath=${resolve(".")}`, resolve("docs/sample")];
const commandLine = `code ${args.map((arg) => `"${arg}"`).join(" ")}`;

// On Windows `code` is a batch file, which only a shell can start.
const { status } =
  process.platform === "win32" ? spawnSync(commandLine, { shell: true }) : spawnSync("code", args, { stdio: "ignore" });

if (status === 0) {
  console.log("\nOpening the same story in VS Code. Look for Gatehouse in the activity bar.");
} else {
  console.log(`
VS Code was not opened: the \`code\` command is not on PATH, or did not start. To see these calls in the side panel:

  - open this folder in VS Code and press F5, or
  - put \`code\` on PATH (on macOS: "Shell Command: Install 'code' command in PATH" in the Command Palette) and run

      ${commandLine}
`);
}
