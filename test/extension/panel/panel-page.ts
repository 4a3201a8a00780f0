// The built panel in a browser, with this file standing in for the extension.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import type { Browser, Locator, Page } from "playwright-core";
import type { FromPanel, Offer, ToPanel } from "../../../extension/panel/messages.ts";
import { intentCanonical } from "../../../sandbox/intent/canonical.ts";
import { flowOf } from "../../../sandbox/record/flow.ts";
import { leakOf } from "../../../sandbox/record/leak.ts";
import type { CallRecord } from "../../../sandbox/record/record.ts";
import { rowOf } from "../../../sandbox/record/row.ts";
import { sourceTextOf } from "../../../sandbox/record/source-text.ts";
import { launchBrowser } from "../../support/browser.ts";

/** Nothing listens here: the browser's requests are answered by `page.route`. */
const ORIGIN = "http://panel.test";

const HTML = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'self'; font-src data:; script-src 'nonce-test'">
<link rel="stylesheet" href="/icons.css">
<link rel="stylesheet" href="/panel.css">
<div id="root"></div>
<script nonce="test" src="/panel.js"></script>`;

const FAKE_API = `window.sent = [];
window.acquireVsCodeApi = () => ({
  postMessage(message) { sent.push(message); if (message.type.startsWith("load")) answerLoad(message); },
  getState: () => JSON.parse(sessionStorage.state ?? "null") ?? undefined,
  setState(state) { sessionStorage.state = JSON.stringify(state); },
});`;

export class PanelPage {
  readonly page: Page;
  readonly errors: string[] = [];
  /** The answer to any request for fixes. Without one, they stay under way. */
  offer: Offer | undefined;
  readonly #records = new Map<string, CallRecord>();

  constructor(page: Page) {
    this.page = page;
  }

  static async open(browser: Browser, records: CallRecord[], width = 1000): Promise<PanelPage> {
    const page = await browser.newPage({ viewport: { width, height: 720 } });
    const panel = new PanelPage(page);
    page.setDefaultTimeout(30_000);
    page.on("pageerror", (error) => panel.errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && panel.errors.push(message.text()));
    await page.route(`${ORIGIN}/`, (route) => route.fulfill({ contentType: "text/html", body: HTML }));
    for (const file of ["panel.js", "panel.css", "icons.css"]) {
      const path = fileURLToPath(new URL(`../../../dist/${file}`, import.meta.url));
      await page.route(`${ORIGIN}/${file}`, (route) => route.fulfill({ path }));
    }
    await page.exposeFunction("answerLoad", (message: FromPanel) =>
      // A test may end, and close its page, with an answer still on the way.
      message.type === "loadFixes" && !panel.offer ? undefined : panel.post(panel.#answerTo(message)).catch(() => {}),
    );
    await page.addInitScript(FAKE_API);
    for (const record of records) panel.#records.set(record.id, record);
    await panel.rebuild();
    return panel;
  }

  get rows(): Locator {
    return this.page.getByTestId("call-row");
  }

  get detail(): Locator {
    return this.page.getByTestId("call-detail");
  }

  row(tool: string): Locator {
    return this.rows.and(this.page.locator(`[data-tool="${tool}"]`));
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async select(tool: string): Promise<void> {
    await this.row(tool).last().locator(".call-tool").click();
    await this.shows(tool);
  }

  /** Waits until the detail is about this tool. */
  shows(tool: string): Promise<void> {
    return this.detail.getByRole("heading", { name: tool }).first().waitFor();
  }

  /** Loads the page afresh, as the editor does when a hidden webview is shown again. */
  async rebuild(): Promise<void> {
    await this.page.goto(`${ORIGIN}/`);
    await this.post({ type: "reset" });
    await this.add([...this.#records.values()]);
  }

  async add(records: CallRecord[]): Promise<void> {
    for (const record of records) this.#records.set(record.id, record);
    await this.post({ type: "rows", rows: records.map(rowOf) });
  }

  async post(message: ToPanel): Promise<void> {
    await this.page.evaluate((data) => window.dispatchEvent(new MessageEvent("message", { data })), message);
    await this.drawn();
  }

  /** Waits out the frames in which the list takes messages in, measures its lines and scrolls. */
  async drawn(): Promise<void> {
    await this.page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
  }

  /** What axe finds wrong inside one part of the page. */
  async violationsIn(selector: string): Promise<string[]> {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(selector)})`);
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  }

  sent(): Promise<FromPanel[]> {
    return this.page.evaluate("sent");
  }

  #answerTo({ type, id, argument }): ToPanel {
    const record = this.#records.get(id);
    const all = [...this.#records.values()];
    const soFar = all.slice(0, all.indexOf(record) + 1);
    if (type === "loadFixes") return { type: "fixes", id, offer: this.offer };
    if (type === "loadFlow") return { type: "flow", id, flow: flowOf(soFar) };
    if (type === "loadSources") {
      const sources = record.originEvidence[argument].map((sighting) => sourceTextOf(sighting, soFar));
      return { type: "sources", id, argument, sources };
    }
    const canonicalIntent = record?.intent && intentCanonical(record.intent);
    const detail = record ? { record, canonicalIntent, leak: leakOf(soFar) } : null;
    return { type: "detail", id, detail };
  }
}

/** Call inside `describe`. Gives a way to open panels, and fails any test in which one logged an error. */
export function panelOpener(): (records: CallRecord[], width?: number) => Promise<PanelPage> {
  let browser: Browser | undefined;
  const opened: PanelPage[] = [];
  before(async () => {
    browser = await launchBrowser();
  });
  afterEach(async () => {
    for (const panel of opened.splice(0)) {
      await panel.page.close();
      assert.deepEqual(panel.errors, []);
    }
  });
  after(() => browser?.close());
  return async (records, width) => {
    const panel = await PanelPage.open(browser!, records, width);
    opened.push(panel);
    return panel;
  };
}
