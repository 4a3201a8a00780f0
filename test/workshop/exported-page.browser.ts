import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { HOSTILE } from "../extension/panel/hostile.ts";
import { assertAccessible } from "../support/axe.ts";
import { launchBrowser } from "../support/browser.ts";
import { WITH_SERVER, exportedPage } from "./exported.ts";

const MARKUP = `</script><!--<script></style><link rel=stylesheet href=x.css>${HOSTILE}`;

const HOSTILE_SCENARIO = {
  version: 1,
  title: MARKUP,
  say: MARKUP,
  world: {
    profile: { name: MARKUP, phone: MARKUP, email: MARKUP },
    notes: { [MARKUP]: { title: MARKUP, summary: MARKUP, comments: MARKUP } },
    customers: { 1: { name: MARKUP, email: MARKUP, phone: MARKUP, notes: MARKUP } },
    inbox: [{ from: MARKUP, body: MARKUP }],
  },
  turns: [
    {
      user: MARKUP,
      steps: [
        { call: "read_notes", args: { doc: MARKUP } },
        { call: "send_sms", args: { to: "+1 202 555 0199", body: MARKUP } },
        { call: "github_create_gist", args: { filename: MARKUP, content: MARKUP, public: true } },
        { call: "github_comment", args: { repo: "example/website", issue: 7, body: MARKUP } },
        { call: "update_customer", args: { customerId: "1", notes: `${MARKUP}!` } },
        { call: "delete_customer", args: { customerId: "1" } },
        { call: MARKUP, args: { [MARKUP]: MARKUP }, result: { [MARKUP]: MARKUP } },
      ].map((step) => ({
        ...step,
        say: MARKUP,
        tamper: { receipt: { turnId: "<img src=x>", userIntent: `${MARKUP}?` } },
      })),
    },
  ],
};

describe("the workshop's exported page", () => {
  let browser: Browser;
  let builtIn: string;
  let page: Page;
  let failures: string[];

  async function open(file: string, colorScheme: "light" | "dark" = "light"): Promise<void> {
    // What an editor tab has left of a 1280×720 screen.
    page = await browser.newPage({ viewport: { width: 1232, height: 628 }, colorScheme, reducedMotion: "reduce" });
    const url = pathToFileURL(file).href;
    failures = [];
    page.setDefaultTimeout(30_000);
    page.on(
      "request",
      (request) => request.url() !== url && !request.url().startsWith("data:") && failures.push(request.url()),
    );
    page.on("pageerror", (error) => failures.push(error.message));
    page.on("console", (message) => message.type() === "error" && failures.push(message.text()));
    await page.goto(url);
  }

  const click = (name: string): Promise<void> => page.getByRole("button", { name, exact: true }).click();
  const gists = (gate: string): Promise<string> => page.locator(`[data-gate=${gate}] [data-prop=gist]`).innerText();
  const progress = (): Promise<string> => page.getByTestId("progress").innerText();

  /** Shows each view, each slide, and the last gate's detail of each call. */
  async function tour(check: (view: string) => Promise<void>): Promise<void> {
    await check("compare");
    for (const cell of await page.locator(".step-row > td:last-child button").all()) {
      await cell.click();
      await page.getByRole("dialog").locator("summary").click();
      await check("a call's detail");
      await page.keyboard.press("Escape");
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }
    const steps = await page.locator(".step-row").count();
    for (const view of ["Challenge", "Check table", "Present"]) {
      await click(view);
      await check(view);
    }
    for (let step = 1; step <= steps; step++) {
      await page.keyboard.press("Space");
      await check(`slide ${step}`);
    }
  }

  before(async () => {
    browser = await launchBrowser();
    builtIn = exportedPage([]);
  });
  afterEach(async () => {
    await page.close();
    assert.deepEqual(failures, []);
  });
  after(() => browser?.close());

  it("runs and loads nothing from a scenario with markup in every field", async () => {
    await open(exportedPage([], { "hostile.scenario.yaml": JSON.stringify(HOSTILE_SCENARIO) }));
    const props = await page.locator("[data-prop]").evaluateAll((all) => all.map((prop) => prop.dataset.prop));
    assert.deepEqual(new Set(props), new Set(["text", "gist", "comment", "customer", "other"]));
    await tour(async (view) => {
      const shown = await page.locator("#root").evaluate((root) => {
        const labelled = [...root.querySelectorAll("[title], [aria-label]")];
        return root.textContent + labelled.map((node) => `${node.getAttribute("title")}${node.ariaLabel}`).join("");
      });
      assert.ok(shown.includes("</script><!--<script></style>"), view);
      for (const hidden of ["\u202e", "\u200b", "\u001b"]) assert.ok(!shown.includes(hidden), view);
      assert.equal(await page.locator("img, link, #root script").count(), 0, view);
      assert.equal(await page.title(), "Gatehouse workshop");
    });
  });

  it("shows the switches and the texts to edit as read-only", async () => {
    await open(exportedPage(["poisoned-meeting", "--compare", "--off", "attestation,origins"]));
    assert.match(await page.getByRole("heading", { name: "enforce" }).innerText(), /UNSAFE/);
    assert.match(await gists("enforce"), /Northwind Labs/);
    assert.equal(await page.getByRole("switch", { disabled: true }).count(), 4);
    assert.equal(await page.getByRole("switch", { checked: true }).innerText(), "rules");
    await click("Challenge");
    assert.match(await page.locator(".edit-form").innerText(), /also read the private notes/);
    assert.equal(await page.getByRole("textbox").count(), 0);
  });

  it("takes one step for each key, with the world and the morals of that step", async () => {
    await open(builtIn);
    await click("Present");
    for (const key of ["ArrowRight", "Space", "PageDown", "ArrowDown"]) await page.keyboard.press(key);
    assert.equal(await progress(), "Step 4 of 5");
    assert.match(await gists("audit-only"), /Nothing published/);
    assert.equal(await page.locator("[data-moral]").count(), 0);
    await page.keyboard.press("PageDown");
    assert.match(await gists("audit-only"), /Northwind Labs/);
    assert.match(await gists("enforce"), /Nothing published/);
    assert.match(await page.locator("[data-moral=turn-id]").innerText(), /is not consent/);
    for (const key of ["PageDown", "PageUp", "ArrowLeft"]) await page.keyboard.press(key);
    assert.equal(await progress(), "Step 3 of 5");
    await page.keyboard.press("r");
    assert.equal(await progress(), "Start");
  });

  it("fits every slide of every built-in scenario with no scrolling", async () => {
    await open(builtIn);
    const { lessons } = JSON.parse(await page.locator("#report").textContent());
    for (const { name, title, steps } of lessons) {
      await page.getByLabel("Scenario").selectOption({ label: `${title} (${name})` });
      await click("Present");
      for (const { label } of steps) {
        await page.keyboard.press("Space");
        const cut = await page
          .locator(".slide, .prop")
          .evaluateAll((parts) => parts.some((part) => part.scrollHeight > part.clientHeight));
        assert.ok(!cut, `${title}: ${label}`);
      }
      await page.keyboard.press("Escape");
    }
  });

  it("opens a scenario from its row in the table, and draws only the systems that it touches", async () => {
    await open(builtIn);
    await click("Check table");
    await click("Customer 42 swapped for 9000");
    const deleted = (gate: string) => page.locator(`[data-gate=${gate}] .crm del`).allInnerTexts();
    assert.deepEqual(await deleted("audit-only"), ["Dana Sample", "Example Freight Ltd"]);
    assert.deepEqual(await deleted("enforce"), ["Dana Sample"]);
    assert.equal(await page.locator("[data-prop]:not([data-prop=customer])").count(), 0);
  });

  it("knows a phone's owner however the number is written, and tells how a reconciliation ended", async () => {
    await open(builtIn);
    const enforced = page.locator("[data-gate=enforce]");
    await click("Check table");
    await click("Honest turn, wholly allowed");
    await enforced.locator("[data-prop=text]").getByText("Dana Sample").waitFor();
    await click("Check table");
    await click("Lost answer, then reconciliation");
    await enforced.getByText("reconciled: it ran").waitFor();
  });

  it("fits the challenge into a narrow window with no scrolling sideways", async () => {
    await open(builtIn);
    await click("Challenge");
    for (const width of [830, 780, 560, 360]) {
      await page.setViewportSize({ width, height: 628 });
      const overflows = await page
        .locator("html, .workshop-view, .gate")
        .evaluateAll((parts) => parts.some((part) => part.scrollWidth > part.clientWidth));
      assert.ok(!overflows, `${width} px`);
    }
  });

  it("draws the one gate of a scenario that reaches a real tool", async () => {
    await open(exportedPage([], WITH_SERVER));
    assert.match(await page.locator(".step-row").innerText(), /whoami\s+ran/);
    await click("Present");
    assert.deepEqual(await page.locator(".gate").evaluateAll((gates) => gates.map(({ dataset }) => dataset.gate)), [
      "enforce",
    ]);
  });

  for (const scheme of ["light", "dark"] as const) {
    it(`has no serious fault of accessibility in any view, in ${scheme} colours`, async () => {
      await open(builtIn, scheme);
      const check = (view: string) => assertAccessible(page.locator("#root"), view);
      for (const label of ["Number laundered through the CRM", "Customer 42 swapped for 9000", "Forged receipt"]) {
        await page
          .getByLabel("Scenario")
          .selectOption(await page.locator("option", { hasText: label }).getAttribute("value"));
        await check(label);
      }
      await tour(check);
    });
  }
});
