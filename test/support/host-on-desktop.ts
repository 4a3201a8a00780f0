import { downloadAndUnzipVSCode, runTests, TestRunFailedError } from "@vscode/test-electron";
import { ROOT } from "./checkout.js";
import type { HostRun } from "./run-host-tests.js";
import { tempFolder } from "./temp-folder.js";
import { Unavailable } from "./unavailable.js";

/** Runs the Mocha entry in desktop VS Code, and tells whether it passed. */
export async function runOnDesktop(program: string, { entry, workspace, env }: HostRun): Promise<boolean> {
  // The editor keeps its own HOME, but the extension must see none of this machine's agents.
  const agentHomes = ["XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME"];
  try {
    await runTests({
      vscodeExecutablePath: program,
      extensionDevelopmentPath: ROOT,
      extensionTestsPath: entry,
      extensionTestsEnv: { ...Object.fromEntries(agentHomes.map((name) => [name, tempFolder()])), ...env },
      launchArgs: [workspace, `--user-data-dir=${tempFolder()}`, `--extensions-dir=${tempFolder()}`],
    });
    return true;
  } catch (error) {
    if (error instanceof TestRunFailedError) return false;
    throw error;
  }
}

export async function downloadDesktop(): Promise<string> {
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Unavailable("There is neither a display for desktop VS Code, nor code-server with a browser.");
  }
  return downloadAndUnzipVSCode().catch((error: unknown) => {
    throw new Unavailable(
      `VS Code could not be downloaded (GATEHOUSE_VSCODE names an installed one): ${String(error)}`,
    );
  });
}
