import { format } from "node:util";
import { ROOT } from "./checkout.js";
import { startCodeServer } from "./code-server.js";
import type { HostRun } from "./run-host-tests.js";
import { closeWorkbenchPage, openWorkbenchPage } from "./workbench-page.js";

const TIME_LIMIT_MS = 15 * 60_000;

/** What the workbench logs at every start and end, mixed in with the tests' own output. */
const CHATTER =
  /^(\[Service Worker\]|\[reconnection-|Resolv\w+ connection token|Creating a socket|Canceled$|.* additional builtin extensions)/;

/** Runs the Mocha entry in code-server's extension host, and tells whether it passed. */
export async function runInCodeServer({ entry, workspace, env }: HostRun): Promise<boolean> {
  const server = await startCodeServer({ env, allBuiltIns: true });
  const page = await openWorkbenchPage();
  try {
    // The workbench calls these two, if they exist, with the tests' console output and their outcome.
    await page.exposeFunction("codeAutomationLog", relay);
    await page.addInitScript("window.codeAutomationExit = (code) => { window.testOutcome = { code }; }");

    const remote = (path: string) => `vscode-remote://${server.address}${encodeURI(path)}`;
    const payload = JSON.stringify([
      ["extensionDevelopmentPath", remote(ROOT)],
      ["extensionTestsPath", remote(entry)],
      ["skipWelcome", "true"],
    ]);
    await page.goto(
      `http://${server.address}/?folder=${encodeURIComponent(workspace)}&payload=${encodeURIComponent(payload)}`,
    );
    await page.waitForFunction("window.testOutcome", undefined, { timeout: TIME_LIMIT_MS, polling: 200 });
    return (await page.evaluate("window.testOutcome.code")) === 0;
  } finally {
    await closeWorkbenchPage(page);
    server.group.end();
  }
}

function relay(_level: string, args: unknown[]): void {
  const line = format(...args);
  if (!CHATTER.test(line)) console.log(line);
}
