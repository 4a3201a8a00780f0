import { join } from "node:path";
import type { Browser } from "playwright-core";
import { firstFile, onPath } from "./find-program.js";

export const NO_BROWSER =
  "No Chromium or Chrome was found. Put one on PATH, or set GATEHOUSE_BROWSER to its program file.";

/** The tests reach nothing but this machine, and the browser does not call home. */
const OFFLINE_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export function findBrowser(): string | undefined {
  const { GATEHOUSE_BROWSER, GATEHOUSE_HEADED, ProgramFiles = "C:\\Program Files" } = process.env;
  if (GATEHOUSE_BROWSER) return firstFile([GATEHOUSE_BROWSER]);
  return firstFile([
    // The same engine with no window around it, which starts and opens pages at a fraction of the cost.
    ...(GATEHOUSE_HEADED ? [] : onPath("chromium-headless-shell")),
    ...onPath("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
    // On macOS and Windows the installer leaves Chrome off PATH.
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    join(ProgramFiles, "Google", "Chrome", "Application", "chrome.exe"),
  ]);
}

/** Starts a headless browser; with GATEHOUSE_HEADED=1, one that can be watched. */
export async function launchBrowser(flags: string[] = []): Promise<Browser> {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error(NO_BROWSER);
  // Slow to load, and the runner only looks for the browser.
  const { chromium } = await import("playwright-core");
  return chromium.launch({
    executablePath,
    headless: !process.env.GATEHOUSE_HEADED,
    // With no graphics card, plain painting costs less than an emulated one.
    args: [...OFFLINE_FLAGS, "--disable-gpu", ...flags],
  });
}
