import type { BrowserContextOptions, Page } from "playwright-core";
import { launchBrowser } from "./browser.js";
import { PATIENCE_MS } from "./eventually.js";

/** A workbench makes much garbage as it starts, and a test closes it before optimised code has paid for itself. */
const JS_FLAGS =
  "--js-flags=--no-opt --no-maglev --min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=512";

/** An empty page for code-server's workbench, in a browser of its own. */
export async function openWorkbenchPage(options: BrowserContextOptions = {}): Promise<Page> {
  const browser = await launchBrowser([JS_FLAGS]);
  // code-server would otherwise compress its 16 MB script for each page.
  const page = await browser.newPage({ ...options, extraHTTPHeaders: { "accept-encoding": "identity" } });
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

export const closeWorkbenchPage = (page: Page): Promise<void> => page.context().browser()!.close();
